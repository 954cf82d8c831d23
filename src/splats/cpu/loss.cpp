#include "splats/cpu/loss.h"

#include <algorithm>

#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight::splats {

/// Calls `use(pixel, mean)` with the window's mean of `load(pixel)` around each pixel.
template <typename Load, typename Use>
void CpuLoss::blur(int width, int height, const Load& load, const Use& use) {
  const std::size_t margin = std::size_t{1} * kWindowRadius * width;
  across_.resize(std::size_t{1} * width * height + 2 * margin);
  std::fill_n(across_.begin(), margin, Quad{});
  std::fill_n(across_.rbegin(), margin, Quad{});
  parallel_for(height, 16, [&](std::size_t y) {
    std::vector<Quad> row(width + 2 * kWindowRadius);
    const int first = static_cast<int>(y) * width;
    cpu::with_simd([&](auto /*lanes*/) {
      for (int x = 0; x < width; ++x) row[x + kWindowRadius] = load(first + x);
      for (int x = 0; x < width; ++x) across_[margin + first + x] = window_mean(&row[x], 1);
    });
  });
  parallel_for(height, 16, [&](std::size_t y) {
    const int first = static_cast<int>(y) * width;
    cpu::with_simd([&](auto /*lanes*/) {
      for (int i = first; i < first + width; ++i) use(i, window_mean(&across_[i], width));
    });
  });
}

void CpuLoss::compare(const Picture& picture, const Target& target) {
  const std::size_t count = picture.pixels.size();
  comparisons_.resize(count);
  slopes_.resize(count);
  gradient_.resize(count);
  double total = 0;
  int channel = 0;
  for (float Vec3::*const part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    total += parallel_sum(count, 4096, [&](std::size_t i) {
      comparisons_[i] = target.compare(picture.pixels.data(), static_cast<int>(i), channel);
      return square(comparisons_[i].drawn - comparisons_[i].wanted);
    });
    const auto sum_of = [&](float Comparison::*value) {
      return static_cast<float>(
          parallel_sum(count, 1 << 16, [&](std::size_t i) { return comparisons_[i].*value; }));
    };
    tally_.drawn[channel] = sum_of(&Comparison::drawn);
    tally_.wanted[channel] = sum_of(&Comparison::wanted);
    blur(
        picture.width, picture.height, [&](int i) { return comparisons_[i].moments(); },
        [&](int i, const Quad& means) { slopes_[i] = ssim_slopes(means); });
    blur(
        picture.width, picture.height, [&](int i) { return slopes_[i]; },
        [&](int i, const Quad& slopes) {
          gradient_[i].*part = target.gradient(comparisons_[i], slopes);
        });
    ++channel;
  }
  tally_.squared_error = static_cast<float>(total / (3.0 * static_cast<double>(count)));
}

}  // namespace hashlight::splats
