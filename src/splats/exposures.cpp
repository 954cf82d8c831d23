#include "splats/exposures.h"

namespace hashlight::splats {
namespace {

ViewField::Sample sample_at(const Camera& camera) {
  return {camera.pose.position.as<float>(), -camera.pose.rotation.z.as<float>(), {}};
}

Vec3 gain_of(Vec3 log_gain) {
  return each(log_gain, [](float log) { return std::exp(log); });
}

}  // namespace

Exposures::Exposures(std::span<const Camera> cameras, float unit)
    : log_gains_(cameras.size()), unit_(unit) {
  for (const Camera& camera : cameras) learnt_.push_back(sample_at(camera));
}

Vec3 Exposures::gain(int photo) const { return gain_of(log_gains_[photo]); }

Vec3 Exposures::gain_at(const Camera& camera) const {
  const ViewField::Sample view = sample_at(camera);
  return gain_of(predicted_.at(view.position, view.forward) * (1 - baked_));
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
  predicted_ = ViewField::fit(learnt_, unit_);
  baked_ = baked;
  for (std::size_t i = 0; i < predicted_.samples.size(); ++i) {
    const auto& [position, forward, log_gain] = learnt_[i];
    ViewField others = predicted_;
    others.samples.erase(others.samples.begin() + static_cast<std::ptrdiff_t>(i));
    log_gains_[i] = log_gain - others.at(position, forward) * baked;
  }
}

}  // namespace hashlight::splats
