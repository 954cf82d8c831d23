#include "train/given_cameras.h"

#include <algorithm>
#include <cmath>

namespace hashlight {
namespace {

/// Above the rounding of floats, and far below what a pixel can show.
constexpr double kSameWithin = 1e-6;

}  // namespace

GivenCamera GivenCamera::of(const Camera& camera) {
  const Intrinsics& k = camera.intrinsics;
  return {camera.pose.position, camera.pose.rotation.z, std::atan2(1.0 * k.fx, 1.0 * k.cx),
          k.lens.k1};
}

GivenCameras given_cameras(const Scene& scene) {
  GivenCameras cameras;
  for (const Frame& frame : scene.frames) {
    if (frame.split == Split::kTrain) cameras.emplace(frame.image, GivenCamera::of(frame.camera));
  }
  return cameras;
}

void drop_outdated_terms(PhotoCorrections& corrections, const GivenCameras& then,
                         const GivenCamera& home, const Scene& now) {
  const auto same_pose = [&](const GivenCamera& a, const GivenCamera& b) {
    return length(a.position - b.position) * now.framing.scale + length(a.back - b.back) <
           kSameWithin;
  };
  const auto same_lens = [](const GivenCamera& a, const GivenCamera& b) {
    return std::abs(a.zoom - b.zoom) + std::abs(a.k1 - b.k1) < kSameWithin;
  };
  const auto has_home = [&](const auto& same) {
    return std::ranges::any_of(
        now.frames, [&](const Frame& frame) { return same(GivenCamera::of(frame.camera), home); });
  };
  const bool has_home_pose = has_home(same_pose);
  const bool has_home_lens = has_home(same_lens);

  for (const auto& [image, camera] : given_cameras(now)) {
    const auto stored = corrections.find(image);
    if (stored == corrections.end()) continue;
    float* const terms = stored->second.value;
    const auto old = then.find(image);
    if (!(old == then.end() ? has_home_pose : same_pose(old->second, camera))) {
      std::fill(terms + PhotoTerms::kTurn, terms + PhotoTerms::kGain, 0.0F);
    }
    if (!(old == then.end() ? has_home_lens : same_lens(old->second, camera))) {
      std::fill(terms + PhotoTerms::kFocal, terms + PhotoTerms::kExtra, 0.0F);
    }
  }
}

}  // namespace hashlight
