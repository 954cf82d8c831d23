#include "reconstruct/final_model.h"

#include <fmt/format.h>

#include "reconstruct/colmap_text.h"
#include "reconstruct/georeference.h"
#include "reconstruct/panorama.h"
#include "scene/camera_rig.h"
#include "scene/import/colmap_model.h"
#include "scene/import/conventions.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

struct PlacedShots {
  std::vector<PosedPhoto> photos;
  std::vector<GpsFix> fixes;
  std::size_t panoramas = 0;

  void add(const ShotView& view, const Camera& camera) {
    photos.push_back({view.shot->file, camera});
    if (view.geotag) fixes.push_back({camera.pose.position, *view.geotag});
  }

  Vec3d likely_up() const {
    std::vector<Frame> frames(photos.size());
    for (std::size_t i = 0; i < frames.size(); ++i) frames[i].camera = photos[i].camera;
    return CameraRig(frames).likely_up();
  }
};

PlacedShots read_placed_shots(const fs::path& model, std::span<const ShotView> views) {
  std::map<std::string, ColmapImage> images;
  for (const ColmapImage& image : read_colmap_images(model)) images[image.name] = image;
  const auto cameras = read_colmap_cameras(model);
  PlacedShots placed;
  std::map<const Shot*, std::pair<const ShotView*, std::vector<PlacedFace>>> panoramas;
  for (const ShotView& view : views) {
    const auto image = images.find(view.file);
    if (image == images.end()) continue;
    const Pose pose = pose_from_extrinsics(image->second.rotation, image->second.translation);
    if (view.face) {
      panoramas[view.shot].first = &view;
      panoramas[view.shot].second.push_back({*view.face, pose});
    } else {
      const auto& [lens, width, height, parameters] = cameras.at(image->second.camera);
      const StatedIntrinsics stated = lens->intrinsics(width, height, parameters);
      placed.add(view, {fit_intrinsics(stated, view.width, view.height, 1), pose});
    }
  }
  for (const auto& [shot, seen] : panoramas) {
    placed.add(*seen.first,
               {panorama_intrinsics(shot->width, shot->height), panorama_pose(seen.second)});
  }
  placed.panoramas = panoramas.size();
  return placed;
}

std::string describe_georeference(const Georeference& gps) {
  return fmt::format(
      "GPS gives the frame: metres east, north and up from latitude {:.7f}, longitude {:.7f}{}; "
      "the cameras are {:.2f} m from their fixes",
      gps.origin.latitude, gps.origin.longitude,
      gps.origin.altitude ? fmt::format(", altitude {:.2f} m", *gps.origin.altitude) : "",
      gps.error);
}

}  // namespace

Placement finish_model(const fs::path& model, const fs::path& as_found,
                       std::span<const ShotView> views) {
  PlacedShots placed = read_placed_shots(model, views);
  const auto gps = fit_georeference(placed.fixes, placed.likely_up());
  Placement placement{.is_level = gps.has_value()};
  if (gps) {
    placement.note = describe_georeference(*gps);
  } else if (!placed.fixes.empty()) {
    placement.note =
        "GPS gives neither scale nor gravity: the photos' fixes are too few, or too coarse for a "
        "capture of this size";
  }
  if (!gps && placed.panoramas == 0) return placement;

  const Similarity move = gps ? gps->from_model : Similarity{};
  for (PosedPhoto& photo : placed.photos) {
    Pose& pose = photo.camera.pose;
    pose = {move.rotation * pose.rotation, move(pose.position)};
  }
  std::vector<Vec3d> points = read_colmap_points(model);
  for (Vec3d& point : points) point = move(point);
  fs::remove_all(as_found);
  fs::rename(model, as_found);
  write_colmap_text(model, placed.photos, points);
  return placement;
}

}  // namespace hashlight
