// The order of the stages, and what is tried when they leave pictures unplaced.
#include "reconstruct/reconstruct.h"

#include <algorithm>

#include "core/fail.h"
#include "core/subprocess.h"
#include "reconstruct/final_model.h"
#include "reconstruct/stages.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// A radiance field needs good cameras, not many points. Time grows with the square of the side.
constexpr FeatureDetail kQuick{"quick", "database.db", 1000, 1200};
constexpr FeatureDetail kFine{"fine", "fine-database.db", 2000, 3000};

/// Returns whether the best model came of it.
bool attempt(Stages& stages, std::size_t shots) {
  stages.find_features();
  stages.match_likely_pairs();
  stages.place_cameras(Distortion::kIgnored);
  if (stages.placed_shots() < shots && stages.match_stragglers()) {
    if (2 * stages.placed_shots() > shots && stages.has_best_model()) {
      stages.place_stragglers();
    } else {
      stages.place_cameras(Distortion::kIgnored);
    }
  }
  // Through a very wide lens, nothing fits without its distortion.
  if (2 * stages.placed_shots() < shots) stages.place_cameras(Distortion::kFitted);
  return stages.has_best_model();
}

void find_cameras(const ColmapWorkspace& workspace, std::span<const ShotView> views,
                  std::size_t shots, const OnProgress& progress) {
  fs::remove_all(workspace.folder() / kBestModel);
  Stages quick(workspace, views, kQuick, progress), fine(workspace, views, kFine, progress);
  attempt(quick, shots);
  const bool has_more_to_show = std::ranges::any_of(
      views, [](const ShotView& view) { return 2 * view.longer_side() > kQuick.side; });
  const bool is_fine =
      10 * quick.placed_shots() < 9 * shots && has_more_to_show && attempt(fine, shots);
  if (quick.placed_shots() < kFewestPhotos) {
    workspace.mark_failed();
    fail("COLMAP found no cameras for its {} pictures; {}; see {}", shots,
         quick.database().compared_pairs() > 0
             ? "capture a still, textured subject while walking around it, with much overlap"
             : "it compared none of them, so try another version of COLMAP",
         quick.log().string());
  }
  (is_fine ? fine : quick).refine_lenses();
}

}  // namespace

Placement reconstruct(const ColmapWorkspace& workspace, std::span<const Shot> shots,
                      const CaptureOptions& options, const OnProgress& progress) {
  const fs::path& folder = workspace.folder();
  const auto run = [&] {
    const bool panoramas = options.projection == Projection::kAuto
                               ? holds_panoramas(shots, folder / "images")
                               : options.projection == Projection::kPanorama;
    const std::vector<ShotView> views = views_of(shots, folder / "images", panoramas);
    if (panoramas && !views.back().face) {
      fail("its pictures are not twice as wide as high, as 360° ones are; export them so");
    }
    if (panoramas && options.on_note) {
      options.on_note("the 2:1 pictures are taken as 360° photos, in equirectangular projection");
    }
    find_cameras(workspace, views, shots.size(), progress);
    const Placement placement = finish_model(folder / kBestModel, folder / "as-found", views);
    workspace.write("placement.txt", (placement.is_level ? "z" : "?") + placement.note);
  };
  try {
    workspace.once(ColmapWorkspace::kLastStage, run);
  } catch (const ProgramFailure&) {
    workspace.mark_failed();
    throw;
  }
  // They are by far the largest files, and have served.
  for (const FeatureDetail& detail : {kQuick, kFine}) {
    ColmapDatabase(folder / detail.database).remove();
  }
  const std::string kept = workspace.read("placement.txt");
  return kept.empty() ? Placement{} : Placement{kept[0] == 'z', kept.substr(1)};
}

}  // namespace hashlight
