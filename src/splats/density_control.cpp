#include "splats/density_control.h"

#include <algorithm>
#include <functional>

namespace hashlight::splats {
namespace {

/// The urge that about `count` splats reach. It comes from a sample of them.
float bar_for(std::span<const float> urges, int count) {
  constexpr std::size_t kSample = 1 << 16;
  const std::size_t stride = urges.size() / kSample + 1;
  std::vector<float> sample;
  for (std::size_t i = 0; i < urges.size(); i += stride) sample.push_back(urges[i]);
  const auto bar =
      sample.begin() + static_cast<std::ptrdiff_t>(lesser(count / stride, sample.size() - 1));
  std::ranges::nth_element(sample, bar, std::greater{});
  return *bar;
}

}  // namespace

std::vector<Origin> plan_regrowth(std::span<const float> urges, int wanted) {
  const auto kept =
      static_cast<int>(std::ranges::count_if(urges, [](float urge) { return urge >= 0; }));
  int splits = clamp(wanted - kept, 0, kept / 2);
  const float bar = splits > 0 ? bar_for(urges, splits) : 0;
  std::vector<Origin> origins;
  origins.reserve(kept + splits);
  for (int i = 0; i < std::ssize(urges); ++i) {
    if (splits > 0 && urges[i] >= bar && urges[i] > 0) {
      origins.emplace_back(i, -1);
      origins.emplace_back(i, 1);
      --splits;
    } else if (urges[i] >= 0 || kept == 0) {
      // If no photo shows any splat, they are of something else, and the splats are not to blame.
      origins.emplace_back(i);
    }
  }
  return origins;
}

}  // namespace hashlight::splats
