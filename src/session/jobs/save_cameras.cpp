#include "session/jobs/save_cameras.h"

#include <algorithm>

#include "camera/world_frame.h"
#include "core/fail.h"
#include "hashlight/camera_file.h"
#include "scene/framing.h"
#include "session/camera_formats.h"

namespace hashlight::job {
namespace {

/// The box along the axes that holds a turned one.
CropBox box_around(const CropBox& box) {
  const auto reach = [](Vec3d v) { return Vec3d{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
  return {box.center, Mat3d{reach(box.axes.x), reach(box.axes.y), reach(box.axes.z)} * box.size};
}

/// The scene without its pixels, and with all but its cameras in the user's frame. Those follow
/// when the model refines them.
Scene outline_in(const WorldFrame& frame, const Scene& scene) {
  const Similarity& move = frame.from_dataset;
  Scene outline{.source = scene.source,
                .framing = in_world(scene.framing, frame),
                .subject_distance = scene.subject_distance * move.scale,
                .photo_folder = scene.photo_folder,
                .masks = scene.masks};
  // A camera file cannot state a turned cube, so it gets an upright one around the same centre.
  Framing& framing = outline.framing;
  framing.offset = kModelCenter - framing.to_dataset(kModelCenter) * framing.scale;
  framing.rotation = scene.framing.rotation;
  if (scene.crop) outline.crop = box_around(moved(*scene.crop, move));
  for (const Vec3d point : scene.points) outline.points.push_back(move(point));
  for (const Frame& photo : scene.frames) {
    FrameOrigin origin = photo.origin;
    if (origin.depth_unit) *origin.depth_unit *= move.scale;
    outline.frames.push_back({photo.image, photo.split, photo.camera, {}, {}, origin});
  }
  return outline;
}

}  // namespace

std::vector<Output> SaveCameras::outputs(const OpenModel& model) const {
  if (model.scene() == nullptr) {
    fail("{}: there is no scene whose cameras to save; name it beside the snapshot", file.string());
  }
  std::vector<Output> files;
  for (const std::filesystem::path& part : camera_files_at(file, model.scene()->frames)) {
    files.push_back({part, "the cameras", Output::Kind::kCameras});
  }
  return files;
}

Answer SaveCameras::run(const Context& context) const {
  const OpenModel& model = context.model;
  std::optional<Scene> outline;
  if (model.frame() != WorldFrame{}) outline = outline_in(model.frame(), *model.scene());
  save_cameras(file, outline ? *outline : *model.scene(), model.renderable());
  const auto has_blank = [](const Frame& frame) {
    return frame.image.find(' ') != std::string::npos;
  };
  if (camera_format_of(file) == CameraFormat::kColmap &&
      std::ranges::any_of(model.scene()->frames, has_blank)) {
    context.on_message({Message::Kind::kWarning,
                        "COLMAP ends a photo's name at its first blank; rename those photos"});
  }
  context.tell("saved " + file.string());
  return {};
}

}  // namespace hashlight::job
