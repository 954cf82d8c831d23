// The environment under optimisation: a latitude-longitude map that is constant within each texel.
// Its logarithm is a sum of maps from coarse to fine, so that broad light settles quickly and a sun
// can still become sharp and bright.
#pragma once

#include "asset/bilinear.h"
#include "path_tracer/model/atomics.h"
#include "path_tracer/model/environment.h"
#include "train/adam.h"

namespace hashlight::fitting {

using namespace tracing;

/// Draws directions in proportion to their light. Unlike the path tracer's alias tables, running
/// sums keep stratified numbers so, and are quick to make anew for each step.
struct LightView {
  /// Half of all samples may fall on the sun's few texels, so their gradients have copies.
  static constexpr std::uint32_t kCopies = 16;

  int height = 0;
  Mat3 to_map;                  ///< Into the frame where +z is up.
  Texel* radiance = nullptr;    ///< [height][width]
  float* along_rows = nullptr;  ///< [height][width], the running sums of each row's brightness.
  float* down_rows = nullptr;   ///< [height], the running sums of the rows' power.
  Texel* gradients = nullptr;   ///< [kCopies][height][width], of the logarithm.

  HL_HOST_DEVICE int width() const { return 2 * height; }
  HL_HOST_DEVICE int size() const { return width() * height; }
  HL_HOST_DEVICE float top_of(int row) const {
    return EnvironmentView{.height = height}.top_of(row);
  }

  HL_HOST_DEVICE int texel_towards(Vec3 direction) const {
    const EnvironmentView map{width(), height, to_map};
    return map.texel_at(map.uv_towards(direction));
  }

  /// Per solid angle.
  HL_HOST_DEVICE float pdf_of(int texel) const {
    return mean(radiance[texel].rgb) / down_rows[height - 1];
  }

  HL_HOST_DEVICE Vec3 sample(float stratified, Random& random) const {
    const int y = pick(down_rows, height, stratified);
    const int x = pick(along_rows + std::size_t{1} * y * width(), width(), stratified);
    const float u = (static_cast<float>(x) + random.uniform()) / static_cast<float>(width());
    return transpose(to_map) * on_sphere(mix(top_of(y), top_of(y + 1), random.uniform()), 1 - u);
  }

  HL_HOST_DEVICE void add_gradient(std::uint32_t item, int texel, Vec3 of_logarithm) const {
    add_atomically(gradients[item % kCopies * size() + texel], of_logarithm);
  }

 private:
  /// The entry of running `sums` that a `share` of their total falls in. The share becomes that
  /// within the entry.
  HL_HOST_DEVICE static int pick(const float* sums, int count, float& share) {
    const float wanted = share * sums[count - 1];
    int low = 0;
    for (int step = count / 2; step > 0; step /= 2) {
      if (sums[low + step - 1] <= wanted) low += step;
    }
    const float before = low > 0 ? sums[low - 1] : 0;
    share = clamp((wanted - before) / greater(sums[low] - before, 1e-30F), 0.0F, 0.99999F);
    return low;
  }
};

HL_HOST_DEVICE Vec3 warmth_axis() { return {1, 0, -1}; }
HL_HOST_DEVICE Vec3 greenness_axis() { return {-0.5F, 1, -0.5F}; }

/// One texel of one level of the sum.
struct LightTerm {
  AdamState brightness, warmth, greenness;
  Texel gradient;
  Vec3 logarithm;  ///< The sum up to this level.
};

/// A level, and the one of half its height, if there is one.
struct LightLevel {
  int height = 0;
  LightTerm *terms = nullptr, *coarser = nullptr;

  template <typename Visit>
  HL_HOST_DEVICE void each_coarser(std::uint32_t texel, const Visit& visit) const {
    if (coarser == nullptr) return;
    each_coarse_texel(height, height / 2, 2 * height, texel, true,
                      [&](int index, float weight) { visit(coarser[index], weight); });
  }
};

/// Moves a texel's gradients to the finest level.
struct CollectLightGradient {
  LightView light;
  LightLevel finest;

  HL_HOST_DEVICE void operator()(std::uint32_t texel) const {
    for (std::uint32_t copy = 0; copy < LightView::kCopies; ++copy) {
      Texel& gradient = light.gradients[copy * light.size() + texel];
      finest.terms[texel].gradient.rgb += gradient.rgb;
      gradient = {};
    }
  }
};

/// Takes a texel's step, and hands its gradient on to the coarser level.
struct StepLight {
  LightLevel level;
  AdamStep adam;
  /// Each value also goes this far towards zero, so that noise alone leaves it there.
  float sparsity = 0;

  HL_HOST_DEVICE void operator()(std::uint32_t texel) const {
    LightTerm& term = level.terms[texel];
    const Vec3 gradient = term.gradient.rgb;
    term.gradient = {};
    const auto step = [&](AdamState& state, Vec3 axis) {
      state = adam(state, dot(gradient, axis));
      state.weight -= clamp(state.weight, -sparsity, sparsity);
    };
    step(term.brightness, {1, 1, 1});
    step(term.warmth, warmth_axis());
    step(term.greenness, greenness_axis());
    level.each_coarser(texel, [&](LightTerm& coarse, float weight) {
      add_atomically(coarse.gradient, gradient * weight);
    });
  }
};

struct ComposeLight {
  LightLevel level;
  Texel* radiance = nullptr;  ///< Only the finest level writes it.
  float brightness = 1;

  HL_HOST_DEVICE void operator()(std::uint32_t texel) const {
    LightTerm& term = level.terms[texel];
    // The photos tell the hue less surely, so it moves more slowly.
    const Vec3 hue = warmth_axis() * term.warmth.weight + greenness_axis() * term.greenness.weight;
    Vec3 sum = hue / 2 + term.brightness.weight;
    level.each_coarser(
        texel, [&](const LightTerm& coarse, float weight) { sum += coarse.logarithm * weight; });
    term.logarithm = sum;
    if (radiance == nullptr) return;
    const auto of = [](float logarithm) { return std::exp(clamp(logarithm, -12.0F, 12.0F)); };
    radiance[texel] = {each(sum, of) * brightness, 1};
  }
};

struct SumLightRow {
  LightView light;

  HL_HOST_DEVICE void operator()(std::uint32_t row) const {
    float sum = 0;
    for (std::uint32_t i = row * light.width(); i < (row + 1) * light.width(); ++i) {
      light.along_rows[i] = sum += mean(light.radiance[i].rgb);
    }
    const auto y = static_cast<int>(row);
    light.down_rows[row] =
        sum * (light.top_of(y) - light.top_of(y + 1)) * 2 * kPi / static_cast<float>(light.width());
  }
};

/// It has one item.
struct SumLightRows {
  LightView light;

  HL_HOST_DEVICE void operator()(std::uint32_t /*item*/) const {
    for (int row = 1; row < light.height; ++row) light.down_rows[row] += light.down_rows[row - 1];
  }
};

}  // namespace hashlight::fitting
