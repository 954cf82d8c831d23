#include "train/view_field.h"

#include <algorithm>
#include <array>
#include <utility>

#include "math/scalar.h"

namespace hashlight {
namespace {

float weight_at(float squared_distance) { return 1 / square(squared_distance + 1e-8F); }

/// The weighted sum of a field's values at one view, which leaves itself out if it is a sample.
struct Blend {
  Blend(const ViewField& field, const ViewField::Sample& view) {
    for (const ViewField::Sample& sample : field.samples) {
      if (&sample == &view) continue;
      const Vec3 way = (sample.position - view.position) / field.unit;
      const Vec3 turn = sample.forward - view.forward;
      const float own = weight_at(dot(way, way) + dot(turn, turn));
      sum += sample.value * own;
      weight += own;
    }
  }
  Vec3 value(float reach) const { return sum / (weight + weight_at(square(reach))); }

  Vec3 sum;
  float weight = 0;
};

}  // namespace

ViewField ViewField::fit(std::vector<Sample> samples, float unit) {
  if (std::ranges::count(samples, Vec3{}, &Sample::value) == std::ssize(samples)) return {};
  constexpr std::size_t kMostTrials = 128;
  constexpr std::array kReaches{0.01F, 0.03F, 0.06F, 0.1F, 0.15F, 0.25F, 0.4F, 0.7F, 1.5F};
  ViewField field{std::move(samples), unit};
  const std::size_t count = field.samples.size();
  std::array<float, kReaches.size()> errors{};
  for (std::size_t i = 0; i < count; i += divide_up(count, kMostTrials)) {
    const Blend others(field, field.samples[i]);
    for (std::size_t trial = 0; trial < kReaches.size(); ++trial) {
      const Vec3 miss = others.value(kReaches[trial]) - field.samples[i].value;
      errors[trial] += dot(miss, miss);
    }
  }
  field.reach = kReaches[std::ranges::min_element(errors) - errors.begin()];
  return field;
}

Vec3 ViewField::at(Vec3 position, Vec3 forward) const {
  return Blend(*this, {position, forward, {}}).value(reach);
}

}  // namespace hashlight
