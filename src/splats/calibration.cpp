#include "splats/calibration.h"

#include <algorithm>

#include "hashlight/training_record.h"
#include "math/rotation.h"
#include "train/photo_terms.h"

namespace hashlight::splats {
namespace {

float zoom_of(const Intrinsics& k) { return k.fx / static_cast<float>(k.width); }

int key_of(const Pose& pose) { return static_cast<int>(PhotoId::of("", pose, {}).pose >> 3); }

Calibration::Shot shot_between(const Pose& given, const Pose& refined, bool is_held_out) {
  Calibration::Shot shot{key_of(given), is_held_out};
  const Mat3d &a = given.rotation, &b = refined.rotation;
  if (refined.position == given.position && a.x == b.x && a.z == b.z) return shot;
  const auto [x, y, z, w] = quaternion_parts(refined.rotation * transpose(given.rotation));
  shot.turn = Vec3d{x, y, z}.as<float>() * (w < 0 ? -1.0F : 1.0F);
  shot.shift = (refined.position - given.position).as<float>();
  return shot;
}

}  // namespace

Calibration Calibration::of(Renderable& field, const Scene& scene,
                            const std::vector<const Frame*>& training) {
  Calibration found;
  for (const Frame* frame : training) {
    const Camera refined = field.refined(frame->camera);
    found.shots.push_back(shot_between(frame->camera.pose, refined.pose, false));
    const Intrinsics& given = frame->camera.intrinsics;
    const Optics optics{zoom_of(given), given.lens.k1, std::log(refined.intrinsics.fx / given.fx),
                        refined.intrinsics.lens.k1 - given.lens.k1};
    if ((optics.focal != 0 || optics.bend != 0) && found.optics_of(frame->camera) == nullptr) {
      found.lenses.push_back(optics);
    }
  }
  for (const Frame& frame : scene.frames) {
    if (frame.split == Split::kTrain) continue;
    const Shot shot = shot_between(frame.camera.pose, field.refined(frame.camera).pose, true);
    if (length(shot.turn) + length(shot.shift) > 0) found.shots.push_back(shot);
  }
  return found;
}

const Calibration::Shot* Calibration::shot_of(const Camera& given) const {
  const auto shot = std::ranges::find(shots, key_of(given.pose), &Shot::key);
  return shot == shots.end() ? nullptr : &*shot;
}

const Calibration::Optics* Calibration::optics_of(const Camera& given) const {
  const auto optics = std::ranges::find_if(lenses, [&](const Optics& known) {
    return std::abs(zoom_of(given.intrinsics) / known.zoom - 1) < 1e-5F &&
           known.k1 == given.intrinsics.lens.k1;
  });
  return optics == lenses.end() ? nullptr : &*optics;
}

Camera Calibration::refined(const Camera& given) const {
  Camera camera = given;
  if (const Optics* optics = optics_of(given)) {
    camera.intrinsics = with_lens_terms(given.intrinsics, optics->focal, optics->bend);
  }
  if (const Shot* shot = shot_of(given)) {
    const Vec3d xyz = shot->turn.as<double>();
    const Mat3d turn = rotation_of_quaternion(std::sqrt(greater(1 - dot(xyz, xyz), 0.0)), xyz);
    const auto correct = [&](Pose& pose) {
      pose = {turn * pose.rotation, pose.position + shot->shift.as<double>()};
    };
    correct(camera.pose);
    if (camera.motion) correct(camera.motion->end);
  }
  return camera;
}

}  // namespace hashlight::splats
