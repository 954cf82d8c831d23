// COLMAP's stages, set for speed: a radiance field needs good cameras, not many points.
#include "reconstruct/reconstruct.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "core/fail.h"
#include "core/folders.h"
#include "core/subprocess.h"
#include "reconstruct/colmap.h"
#include "reconstruct/database.h"
#include "reconstruct/pairs.h"
#include "reconstruct/plain_copy.h"
#include "scene/import/colmap_model.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDatabase = "database.db";
constexpr const char* kPlainCopies = "plain-images";
constexpr const char* kBestModel = "sparse/0";
constexpr int kFeatureSide = 2000;           ///< Larger photos are searched at this size.
constexpr std::size_t kMostToExhaust = 300;  ///< Shots; they have 45,000 pairs.

int longer_side(const Shot& shot) { return std::max(shot.width, shot.height); }

/// Shots that one run of the feature extractor takes.
struct CameraGroup {
  std::string list;
  int count = 0, side = 0;
};

/// COLMAP tells cameras apart by their EXIF data, and without any gives each photo its own. Photos
/// of one size are more likely to share one, which is then found more surely. The others have the
/// key (0, 0).
std::map<std::pair<int, int>, CameraGroup> group_by_camera(std::span<const Shot> shots) {
  const auto size_of = [](const Shot& shot) { return std::pair{shot.width, shot.height}; };
  std::map<std::pair<int, int>, CameraGroup> groups;
  for (const Shot& shot : shots) {
    const bool shares =
        !shot.states_focal_length && std::ranges::count(shots, size_of(shot), size_of) > 2;
    CameraGroup& group = groups[shares ? size_of(shot) : std::pair{0, 0}];
    group.list += shot.file + '\n';
    ++group.count;
    group.side = std::max(group.side, longer_side(shot));
  }
  return groups;
}

/// Whether each lens is within the limit that COLMAP's mapper sets. Where features are only in the
/// middle of the photos, a lens that is fitted to them is wild in the corners.
bool has_plausible_lenses(const fs::path& model) {
  return std::ranges::all_of(read_colmap_cameras(model), [](const auto& entry) {
    const auto& [kind, width, height, parameters] = entry.second;
    const Lens lens = kind->intrinsics(width, height, parameters).lens;
    return std::abs(lens.k1) < 1 && std::abs(lens.k2) < 1;
  });
}

/// The mapper starts from two photos, which seldom tell distortion from shape. If it fits both, it
/// can settle on a wild lens, and place all the other photos to suit that.
enum class Distortion : std::uint8_t { kIgnored, kFitted };

class Reconstruction {
 public:
  Reconstruction(const ColmapWorkspace& workspace, std::span<const Shot> shots, OnProgress progress)
      : workspace_(workspace),
        shots_(shots),
        progress_(std::move(progress)),
        database_(workspace.folder() / kDatabase),
        colmap_(workspace.folder(), [this] { report(); }) {}

  void find_features() {
    database_.remove();
    make_plain_copies();
    begin("finding features", shots_.size());
    // Each thread holds an image pyramid.
    const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    for (const auto& [size, group] : group_by_camera(shots_)) {
      const bool shared = size.first > 0;
      workspace_.write("list.txt", group.list);
      const auto has_worked = [this, before = database_.searched_pictures()] {
        return database_.searched_pictures() > before;
      };
      colmap_.run_on_gpu_or_cpu(
          "feature_extractor",
          {{"database_path", kDatabase},
           {"image_path", kPlainCopies},
           {"image_list_path", "list.txt"},
           {"ImageReader.single_camera", shared ? "1" : "0"},
           {"ImageReader.camera_model", shared ? "RADIAL" : "SIMPLE_RADIAL"},
           {"FeatureExtraction.num_threads|SiftExtraction.num_threads", std::to_string(threads)},
           {"FeatureExtraction.max_image_size|SiftExtraction.max_image_size",
            std::to_string(kFeatureSide)},
           {"SiftExtraction.max_num_features", "3000"},
           // Doubling the picture first takes four times as long, and only small ones need it.
           {"SiftExtraction.first_octave", 2 * group.side > kFeatureSide ? "0" : "-1"}},
          {"FeatureExtraction.use_gpu|SiftExtraction.use_gpu", has_worked},
          [&](std::string_view line) {
            if (line.find("Processed file") != std::string_view::npos) ++done_;
          });
    }
    fs::remove_all(workspace_.folder() / kPlainCopies);
  }

  /// In batches, since COLMAP says little about its progress. It skips pairs that it has matched.
  /// `earlier` counts the pairs of earlier stages.
  void match(const ShotPairs& pairs, std::size_t earlier, const char* stage) {
    begin(stage, pairs.size());
    const std::size_t batch = std::max<std::size_t>(100, pairs.size() / 20);
    std::string list;
    std::size_t listed = 0;
    for (const auto& [first, second] : pairs) {
      list += fmt::format("{} {}\n", shots_[first].file, shots_[second].file);
      if (++listed % batch != 0 && listed < pairs.size()) continue;
      workspace_.write("list.txt", std::exchange(list, {}));
      const auto has_worked = [&, before = database_.compared_pairs()] {
        const std::size_t after = database_.compared_pairs();
        return after > before || after >= earlier + listed;  // A cancelled run may have done it.
      };
      colmap_.run_on_gpu_or_cpu("matches_importer",
                                {{"database_path", kDatabase},
                                 {"match_list_path", "list.txt"},
                                 {"match_type", "pairs"},
                                 {"TwoViewGeometry.max_error|SiftMatching.max_error", tolerance()}},
                                {"FeatureMatching.use_gpu|SiftMatching.use_gpu", has_worked});
      done_ = static_cast<double>(listed);
    }
  }

  /// Keeps the largest model so far, and returns the number of its shots.
  std::size_t place_cameras(Distortion distortion) {
    begin("placing cameras", shots_.size());
    const fs::path models = workspace_.folder() / "models";
    fs::remove_all(models);
    fs::create_directories(models);
    run_mapper(distortion);
    const auto size_of = [](const fs::path& model) {
      return is_colmap_model(model) ? read_colmap_images(model).size() : 0;
    };
    for (const std::string& name : names_in(models)) {
      if (size_of(models / name) > size_of(best())) adopt(models / name);
    }
    fs::remove_all(models);
    return size_of(best());
  }

  /// Fits distortion to the whole model, then takes in the matches that agree only now, and fits
  /// again. Where a step goes wrong, the model stays as it was before it.
  void refine_lenses() {
    begin("refining lenses", 3);
    const Colmap::Options adjusting{
        {"BundleAdjustmentCeres.function_tolerance|BundleAdjustment.function_tolerance",
         "0.00001"}};
    if (!improve("bundle_adjuster", adjusting)) return;
    const Colmap::Options triangulating{{"database_path", kDatabase},
                                        {"image_path", "images"},
                                        {"Mapper.extract_colors", "0"},
                                        {"Mapper.filter_max_reproj_error", tolerance()},
                                        {"Mapper.ba_global_function_tolerance", "0.00001"},
                                        {"Mapper.ba_global_max_refinements", "1"}};
    if (improve("point_triangulator", triangulating)) improve("bundle_adjuster", adjusting);
  }

  [[noreturn]] void fail_without_cameras() const {
    workspace_.mark_failed();
    fail("COLMAP found no cameras for its {} pictures; {}; see {}", shots_.size(),
         database_.compared_pairs() > 0
             ? "capture a still, textured subject while walking around it, with much overlap"
             : "it compared none of them, so try another version of COLMAP",
         colmap_.log().string());
  }

  const ColmapDatabase& database() const { return database_; }

 private:
  /// Only the search for features reads these. The scene is loaded from the originals.
  void make_plain_copies() {
    begin("preparing pictures", shots_.size());
    const fs::path copies = workspace_.folder() / kPlainCopies;
    fs::remove_all(copies);
    fs::create_directories(copies);
    for (const Shot& shot : shots_) {
      report();
      make_plain_copy(workspace_.folder() / "images" / shot.file, copies / shot.file);
      ++done_;
    }
  }

  fs::path best() const { return workspace_.folder() / kBestModel; }

  void adopt(const fs::path& model) const {
    fs::remove_all(best());
    fs::create_directories(best().parent_path());
    fs::rename(model, best());
  }

  /// Passes the best model through a command. Returns whether the result was adopted.
  bool improve(const char* command, Colmap::Options options) {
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

  void begin(const char* stage, std::size_t total) {
    stage_ = stage;
    done_ = 0;
    total_ = static_cast<double>(total);
  }

  void report() const { progress_(stage_, std::min(done_ / total_, 1.0)); }

  /// COLMAP's usual 4 pixels, and more for photos far larger than they were searched at.
  std::string tolerance() const {
    const int side = longer_side(std::ranges::max(shots_, {}, longer_side));
    return std::to_string(std::max(4, 3 * side / kFeatureSide));
  }

  void run_mapper(Distortion distortion) {
    std::set<std::string> tried;
    bool found_nothing = false;
    const auto follow = [&](std::string_view line) {
      constexpr std::string_view kLead = "Registering image #";
      if (const std::size_t at = line.find(kLead); at != std::string_view::npos) {
        line.remove_prefix(at + kLead.size());
        tried.emplace(line.substr(0, line.find(' ')));
        done_ = static_cast<double>(tried.size());
      }
      found_nothing |= line.find("ailed to create") != std::string_view::npos;
    };
    try {
      colmap_.run("mapper",
                  {{"database_path", kDatabase},
                   {"image_path", "images"},
                   {"output_path", "models"},
                   {"Mapper.extract_colors", "0"},
                   {"Mapper.ba_refine_extra_params", distortion == Distortion::kFitted ? "1" : "0"},
                   {"Mapper.init_max_error", tolerance()},
                   {"Mapper.filter_max_reproj_error", tolerance()},
                   {"Mapper.ba_local_function_tolerance", "0.0001"},
                   {"Mapper.ba_global_function_tolerance", "0.00001"},
                   {"Mapper.ba_global_max_refinements", "3"},
                   {"Mapper.ba_global_frames_ratio|Mapper.ba_global_images_ratio", "1.3"},
                   {"Mapper.ba_global_points_ratio", "1.3"}},
                  follow);
    } catch (const ProgramFailure&) {
      if (!found_nothing) throw;
    }
  }

  const ColmapWorkspace& workspace_;
  std::span<const Shot> shots_;
  OnProgress progress_;
  const char* stage_ = "";
  double done_ = 0, total_ = 1;
  ColmapDatabase database_;
  Colmap colmap_;
};

void run_stages(Reconstruction& job, const ColmapWorkspace& workspace, std::size_t count,
                bool in_order) {
  const ShotPairs likely = likely_pairs(static_cast<int>(count));
  workspace.once("features", [&] { job.find_features(); });
  workspace.once("matches", [&] { job.match(likely, 0, "matching neighbours"); });
  std::size_t placed = job.place_cameras(Distortion::kIgnored);
  if (10 * placed < 9 * count && !in_order && count <= kMostToExhaust) {
    if (const ShotPairs rest = other_pairs(static_cast<int>(count)); !rest.empty()) {
      workspace.once("all-matches", [&] { job.match(rest, likely.size(), "matching all photos"); });
      placed = job.place_cameras(Distortion::kIgnored);
    }
  }
  // Through a very wide lens, nothing fits without its distortion.
  if (2 * placed < count) placed = job.place_cameras(Distortion::kFitted);
  if (placed < kFewestPhotos) job.fail_without_cameras();
  job.refine_lenses();
}

}  // namespace

void reconstruct(const ColmapWorkspace& workspace, std::span<const Shot> shots, bool in_order,
                 const OnProgress& progress) {
  Reconstruction job(workspace, shots, progress);
  try {
    workspace.once(ColmapWorkspace::kLastStage,
                   [&] { run_stages(job, workspace, shots.size(), in_order); });
  } catch (const ProgramFailure&) {
    workspace.mark_failed();
    throw;
  }
  job.database().remove();  // It is by far the largest file, and has served.
}

}  // namespace hashlight
