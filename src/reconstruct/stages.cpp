// The stages that make a model of the matches.
#include "reconstruct/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/folders.h"
#include "core/subprocess.h"
#include "scene/import/colmap_model.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Whether each lens is within the limit that COLMAP's mapper sets. Where features are only in the
/// middle of the photos, a lens that is fitted to them is wild in the corners.
bool has_plausible_lenses(const fs::path& model) {
  return std::ranges::all_of(read_colmap_cameras(model), [](const auto& entry) {
    const auto& [kind, width, height, parameters] = entry.second;
    const Lens lens = kind->intrinsics(width, height, parameters).lens;
    return std::abs(lens.k1) < 1 && std::abs(lens.k2) < 1;
  });
}

/// While cameras are being added, bundle adjustment need only keep the model in shape. Fewer
/// global rounds would leave it bent by the false matches of a repeating pattern.
Colmap::Options brief_adjustments() {
  return {{"Mapper.ba_local_function_tolerance", "0.001"},
          {"Mapper.ba_local_max_num_iterations", "5"},
          {"Mapper.ba_local_max_refinements", "1"},
          {"Mapper.ba_global_function_tolerance", "0.0001"},
          {"Mapper.ba_global_max_num_iterations", "30"},
          {"Mapper.ba_global_max_refinements", "3"},
          {"Mapper.ba_global_frames_ratio|Mapper.ba_global_images_ratio", "1.3"},
          {"Mapper.ba_global_points_ratio", "1.3"}};
}

}  // namespace

Stages::Stages(const ColmapWorkspace& workspace, std::span<const ShotView> views,
               FeatureDetail detail, OnProgress progress)
    : workspace_(workspace),
      views_(views),
      detail_(detail),
      progress_(std::move(progress)),
      database_(workspace.folder() / detail.database),
      colmap_(workspace.folder(), [this] { report(); }) {}

void Stages::place_cameras(Distortion distortion) { run_mapper(distortion, {}); }

void Stages::place_stragglers() { run_mapper(Distortion::kIgnored, {{"input_path", kBestModel}}); }

void Stages::run_mapper(Distortion distortion, Colmap::Options options) {
  begin("placing cameras", views_.size());
  const fs::path models = workspace_.folder() / "models";
  fs::remove_all(models);
  fs::create_directories(models);
  std::set<std::string> tried;
  bool found_nothing = false;
  const auto follow = [&](std::string_view line) {
    constexpr std::string_view kLead = "Registering image #";
    if (const std::size_t at = line.find(kLead); at != std::string_view::npos) {
      line.remove_prefix(at + kLead.size());
      tried.emplace(line.substr(0, line.find(' ')));
      done_ = static_cast<double>(tried.size());
      // The line ends in the size of the model, as "(12)" or "(num_reg_frames=12)".
      const std::size_t end = line.rfind(')'), start = line.find_last_of("(=") + 1;
      if (end != std::string_view::npos && start < end) {
        stage_ = fmt::format("placing cameras ({} of {} placed)", line.substr(start, end - start),
                             views_.size());
      }
    }
    found_nothing |= line.find("ailed to create") != std::string_view::npos;
  };
  std::ranges::move(brief_adjustments(), std::back_inserter(options));
  options.insert(options.end(),
                 {{"database_path", detail_.database},
                  {"image_path", "images"},
                  {"output_path", "models"},
                  {"Mapper.extract_colors", "0"},
                  {"Mapper.ba_refine_focal_length", refines_focal_length()},
                  {"Mapper.ba_refine_extra_params", distortion == Distortion::kFitted ? "1" : "0"},
                  {"Mapper.init_max_error", tolerance()},
                  {"Mapper.filter_max_reproj_error", tolerance()}});
  try {
    colmap_.run("mapper", options, follow);
  } catch (const ProgramFailure&) {
    if (!found_nothing) throw;
  }
  // New models are numbered, and one that was continued lies in the folder itself.
  std::vector<fs::path> made{models};
  for (const std::string& name : names_in(models)) made.push_back(models / name);
  for (const fs::path& model : made) {
    if (shots_in(model).size() > placed_shots()) adopt(model);
  }
  fs::remove_all(models);
}

void Stages::refine_lenses() {
  admit_doubtful_pairs();
  begin("refining lenses", 3);
  const Colmap::Options adjusting{
      {"BundleAdjustment.refine_focal_length", refines_focal_length()},
      {"BundleAdjustmentCeres.function_tolerance|BundleAdjustment.function_tolerance", "0.00001"}};
  if (!improve("bundle_adjuster", adjusting)) return;
  Colmap::Options triangulating = brief_adjustments();
  triangulating.insert(triangulating.end(), {{"database_path", detail_.database},
                                             {"image_path", "images"},
                                             {"Mapper.extract_colors", "0"},
                                             {"Mapper.filter_max_reproj_error", tolerance()}});
  if (improve("point_triangulator", triangulating)) improve("bundle_adjuster", adjusting);
}

bool Stages::improve(const char* command, Colmap::Options options) {
  const fs::path result = workspace_.folder() / "refined";
  fs::remove_all(result);
  fs::create_directories(result);
  options.insert(options.end(), {{"input_path", kBestModel}, {"output_path", "refined"}});
  try {
    colmap_.run(command, options);
  } catch (const ProgramFailure&) {
    return false;
  }
  ++done_;
  if (!is_colmap_model(result) || !has_plausible_lenses(result)) return false;
  adopt(result);
  return true;
}

void Stages::adopt(const fs::path& model) {
  fs::remove_all(best());
  fs::create_directories(best().parent_path());
  fs::rename(model, best());
  has_best_model_ = true;
}

std::set<const Shot*> Stages::shots_in(const fs::path& model) const {
  if (!is_colmap_model(model)) return {};
  std::set<std::string> files;
  for (const ColmapImage& image : read_colmap_images(model)) files.insert(image.name);
  std::set<const Shot*> shots;
  for (const ShotView& view : views_) {
    if (files.contains(view.file)) shots.insert(view.shot);
  }
  return shots;
}

/// COLMAP's usual 4 pixels, and more for photos far larger than they were searched at.
std::string Stages::tolerance() const {
  const int side = std::ranges::max(views_, {}, &ShotView::longer_side).longer_side();
  return std::to_string(std::max(4, 2 * side / detail_.side));
}

void Stages::begin(const char* stage, std::size_t total) {
  stage_ = stage;
  done_ = 0;
  total_ = static_cast<double>(total);
}

}  // namespace hashlight
