#include "splats/exposures.h"

namespace hashlight::splats {

Exposures::Exposures(std::span<const Camera> cameras, float unit)
    : log_gains_(cameras.size()), unit_(unit) {
  for (const Camera& camera : cameras) {
    learnt_.push_back({camera.pose.position.as<float>(), -camera.pose.rotation.z.as<float>(), {}});
  }
}

Vec3 Exposures::gain(int photo) const {
  return each(log_gains_[photo], [](float log) { return std::exp(log); });
}

void Exposures::learn(int photo, const Tally& tally) {
  constexpr float kRate = 0.5F, kMostChange = 0.5F;
  const auto miss = [&](int channel) {
    const float ratio = (tally.wanted[channel] + 1) / (tally.drawn[channel] + 1);
    return ratio > 0 ? clamp(std::log(ratio), -kMostChange, kMostChange) : 0;
  };
  Vec3& log = learnt_[photo].value;
  log += (log_gains_[photo] + Vec3{miss(0), miss(1), miss(2)} - log) * kRate;
}

void Exposures::settle(float baked) {
  Vec3 mean;
  for (const ViewField::Sample& photo : learnt_) mean += photo.value / std::ssize(learnt_);
  for (ViewField::Sample& photo : learnt_) photo.value += -mean;
  const ViewField field = ViewField::fit(learnt_, unit_);
  for (std::size_t i = 0; i < field.samples.size(); ++i) {
    const auto& [position, forward, log_gain] = learnt_[i];
    ViewField others = field;
    others.samples.erase(others.samples.begin() + static_cast<std::ptrdiff_t>(i));
    log_gains_[i] = log_gain - others.at(position, forward) * baked;
  }
}

}  // namespace hashlight::splats
