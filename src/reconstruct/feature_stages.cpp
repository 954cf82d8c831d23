// The stages that fill the database: features and matches.
#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "device/parallel.h"
#include "reconstruct/panorama.h"
#include "reconstruct/stages.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Only the search for features reads these. The scene is loaded from the originals.
constexpr const char* kPlainCopies = "plain-images";

/// Views that one run of the feature extractor takes.
struct CameraGroup {
  std::string list;
  int side = 0;
  const char* model = "SIMPLE_RADIAL";
  std::string parameters;  ///< If they are known.
  bool shares_camera = false;
};

/// COLMAP tells cameras apart by their EXIF data, and without any gives each photo its own. Photos
/// of one size are more likely to share one, which is then found more surely.
std::map<std::string, CameraGroup> group_by_camera(std::span<const ShotView> views) {
  const auto size_of = [](const ShotView& view) {
    return fmt::format("{}x{}{}", view.width, view.height, view.face ? " face" : "");
  };
  std::map<std::string, int> counts;
  for (const ShotView& view : views) ++counts[size_of(view)];
  std::map<std::string, CameraGroup> groups;
  for (const ShotView& view : views) {
    const bool shares = view.face || (!view.shot->states_focal_length && counts[size_of(view)] > 2);
    CameraGroup& group = groups[shares ? size_of(view) : ""];
    group.list += view.file + '\n';
    group.side = std::max(group.side, view.longer_side());
    group.shares_camera = shares;
    if (shares) group.model = view.face ? "SIMPLE_PINHOLE" : "RADIAL";
    if (!view.face) continue;
    const Intrinsics lens = face_intrinsics(view.shot->width);
    group.parameters = fmt::format("{},{},{}", lens.fx, lens.cx, lens.cy);
  }
  return groups;
}

std::vector<std::optional<Vec3d>> places_of(std::span<const ShotView> views) {
  std::vector<std::optional<Vec3d>> places(views.size());
  const Geotag* origin = nullptr;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const std::optional<Geotag>& tag = views[i].geotag;
    if (!tag || views[i].face) continue;  // The nearest faces would be a shot's own.
    if (origin == nullptr) origin = &*tag;
    places[i] = east_north_up(*tag, *origin);
  }
  return places;
}

}  // namespace

void Stages::find_features() {
  workspace_.once(fmt::format("{}-features", detail_.name), [&] { extract_features(); });
  read_features();
}

void Stages::extract_features() {
  database_.remove();
  write_views(views_, workspace_.folder() / "images", workspace_.folder() / kPlainCopies,
              progress_);
  begin("finding features", views_.size());
  // Each thread holds an image pyramid.
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  for (const auto& [size, group] : group_by_camera(views_)) {
    workspace_.write("list.txt", group.list);
    Colmap::Options options{
        {"database_path", detail_.database},
        {"image_path", kPlainCopies},
        {"image_list_path", "list.txt"},
        {"ImageReader.single_camera", group.shares_camera ? "1" : "0"},
        {"ImageReader.camera_model", group.model},
        {"FeatureExtraction.num_threads|SiftExtraction.num_threads", std::to_string(threads)},
        {"FeatureExtraction.max_image_size|SiftExtraction.max_image_size",
         std::to_string(detail_.side)},
        {"SiftExtraction.max_num_features", std::to_string(detail_.features)},
        // Doubling the picture first takes four times as long, and only small ones need it.
        {"SiftExtraction.first_octave", 2 * group.side > detail_.side ? "0" : "-1"}};
    if (!group.parameters.empty()) {
      options.emplace_back("ImageReader.camera_params", group.parameters);
    }
    const auto has_worked = [this, before = database_.searched_pictures()] {
      return database_.searched_pictures() > before;
    };
    colmap_.run_on_gpu_or_cpu("feature_extractor", options,
                              {"FeatureExtraction.use_gpu|SiftExtraction.use_gpu",
                               "FeatureExtraction.gpu_index|SiftExtraction.gpu_index", has_worked},
                              [&](std::string_view line) {
                                if (line.find("Processed file") != std::string_view::npos) ++done_;
                              });
  }
  fs::remove_all(workspace_.folder() / kPlainCopies);
}

void Stages::read_features() {
  progress_("comparing pictures", 0);
  std::map<std::string, ColmapDatabase::Features> found = database_.read_features();
  for (const ShotView& view : views_) {
    ids_.push_back(found[view.file].picture_id);
    descriptors_.push_back(std::move(found[view.file].descriptors));
  }
  similarities_ = visual_similarities(descriptors_);
  likely_ = likely_pairs(similarities_, places_of(views_));
}

void Stages::match_likely_pairs() {
  workspace_.once(fmt::format("{}-matches", detail_.name), [&] {
    MatchCounts counts = match(likely_, "matching neighbours");
    workspace_.write(doubtful_list(), list_of(take_doubtful_pairs(counts)));
    verify(list_of(counts));
  });
}

bool Stages::admit_doubtful_pairs() {
  const std::string list = workspace_.read(doubtful_list());
  if (list.empty()) return false;
  verify(list);
  workspace_.write(doubtful_list(), "");
  return true;
}

bool Stages::match_stragglers() {
  const std::set<const Shot*> placed = shots_in(best());
  std::vector<int> stragglers;
  for (int i = 0; i < std::ssize(views_); ++i) {
    if (!has_best_model_ || !placed.contains(views_[i].shot)) stragglers.push_back(i);
  }
  PicturePairs pairs = further_pairs(similarities_, stragglers);
  std::erase_if(pairs, [&](const auto& pair) { return likely_.contains(pair); });
  if (!pairs.empty()) verify(list_of(match(pairs, "matching the unplaced")));
  return admit_doubtful_pairs() || !pairs.empty();
}

MatchCounts Stages::match(const PicturePairs& pairs, const char* stage) {
  constexpr std::size_t kFewestMatches = 15;  // That COLMAP would accept.
  begin(stage, pairs.size());
  const std::vector<std::pair<int, int>> list(pairs.begin(), pairs.end());
  std::vector<ColmapDatabase::Matches> matches(list.size());
  const std::size_t at_once = std::size_t{8} * thread_count();
  for (std::size_t start = 0; start < list.size(); start += at_once) {
    done_ = static_cast<double>(start);
    report();
    parallel_for(std::min(at_once, list.size() - start), 1, [&](std::size_t i) {
      auto [a, b] = list[start + i];
      if (ids_[a] > ids_[b]) std::swap(a, b);
      matches[start + i] = {ids_[a], ids_[b], match_features(descriptors_[a], descriptors_[b])};
    });
  }
  MatchCounts counts;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (matches[i].features.size() >= kFewestMatches) counts[list[i]] = matches[i].features.size();
  }
  std::erase_if(matches, [](const auto& pair) { return pair.first_id == 0; });
  database_.add_matches(matches);
  return counts;
}

std::string Stages::list_of(const MatchCounts& pairs) const {
  std::string list;
  for (const auto& [pair, count] : pairs) {
    list += fmt::format("{} {}\n", views_[pair.first].file, views_[pair.second].file);
  }
  return list;
}

void Stages::verify(const std::string& list) {
  begin("verifying matches", 1);
  workspace_.write("list.txt", list);
  colmap_.run("matches_importer",
              {{"database_path", detail_.database},
               {"match_list_path", "list.txt"},
               {"match_type", "pairs"},
               {"FeatureMatching.use_gpu|SiftMatching.use_gpu", "0"},
               {"TwoViewGeometry.max_error|SiftMatching.max_error", tolerance()},
               {"TwoViewGeometry.max_num_trials|SiftMatching.max_num_trials", "500"}});
}

}  // namespace hashlight
