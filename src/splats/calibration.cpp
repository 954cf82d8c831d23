#include "splats/calibration.h"

#include <algorithm>

#include "hashlight/training_record.h"
#include "math/rotation.h"
#include "splats/coarse_view.h"
#include "train/photo_terms.h"

namespace hashlight::splats {
namespace {

float zoom_of(const Intrinsics& k) { return k.fx / static_cast<float>(k.width); }

int key_of(const Pose& pose) { return static_cast<int>(PhotoId::of("", pose, {}).pose >> 3); }

Calibration::Shot shot_between(const Pose& given, const Pose& refined, bool is_held_out) {
  Calibration::Shot shot{key_of(given), is_held_out};
  if (refined.position == given.position && refined.rotation.z == given.rotation.z) return shot;
  const auto [x, y, z, w] = quaternion_parts(refined.rotation * transpose(given.rotation));
  shot.turn = Vec3d{x, y, z}.as<float>() * (w < 0 ? -1.0F : 1.0F);
  shot.shift = (refined.position - given.position).as<float>();
  return shot;
}

/// The log of the ratio between a photo's mean colour and the field's, where both are opaque.
Vec3 log_gain(Renderable& field, const Camera& camera, const Photo& photo) {
  const CoarseView view(camera, field.device().backend == "cuda" ? 4096 : 768);
  const Picture picture = field.render(view.camera);
  constexpr float kDark = 0.02F;  // Keeps a black channel from giving any ratio at all.
  Vec3 drawn = Vec3{} + kDark, wanted = drawn;
  for (int i = 0; i < view.count(); ++i) {
    const Rgba pixel = photo.at(view.photo_x(i), view.photo_y(i));
    if (lesser(pixel.alpha, picture.pixels[i].alpha) < 0.95F) continue;
    drawn += picture.pixels[i].rgb + kDark;
    wanted += pixel.rgb + kDark;
  }
  return {std::log(wanted.x / drawn.x), std::log(wanted.y / drawn.y), std::log(wanted.z / drawn.z)};
}

/// Takes out what all photos share. Gains that differ by little are the field's own error.
void set_gains(std::vector<Calibration::Shot>& shots, const std::vector<Vec3>& logs) {
  constexpr float kLeastSpread = 0.02F;
  const auto count = static_cast<float>(logs.size());
  Vec3 mean;
  for (const Vec3 log : logs) mean += log / count;
  float variance = 0;
  for (const Vec3 log : logs) variance += dot(log - mean, log - mean) / (3 * count);
  if (!(variance > square(kLeastSpread))) return;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    shots[i].gain = each(logs[i] - mean, [](float log) { return std::exp(log); });
  }
}

}  // namespace

Calibration Calibration::of(Renderable& field, const Scene& scene,
                            const std::vector<const Frame*>& training) {
  Calibration found;
  std::vector<Vec3> logs;
  for (const Frame* frame : training) {
    const Camera refined = field.refined(frame->camera);
    found.shots.push_back(shot_between(frame->camera.pose, refined.pose, false));
    logs.push_back(log_gain(field, refined, frame->photo));
    const Intrinsics& given = frame->camera.intrinsics;
    const Optics optics{zoom_of(given), given.lens.k1, std::log(refined.intrinsics.fx / given.fx),
                        refined.intrinsics.lens.k1 - given.lens.k1};
    if ((optics.focal != 0 || optics.bend != 0) && found.optics_of(frame->camera) == nullptr) {
      found.lenses.push_back(optics);
    }
  }
  set_gains(found.shots, logs);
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

Vec3 Calibration::gain(const Camera& given) const {
  const Shot* shot = shot_of(given);
  return shot == nullptr ? Vec3{1, 1, 1} : shot->gain;
}

}  // namespace hashlight::splats
