#include "splats/density_control.h"

#include <algorithm>
#include <functional>

#include "device/parallel.h"

namespace hashlight::splats {
namespace {

constexpr std::size_t kSplatsPerTask = 1 << 15;

bool is_useless(const Usage& usage, const DensityRules& rules) {
  return usage.peak_weight < rules.min_weight && (rules.saw_every_photo || usage.views >= 8);
}

float urge_to_split(const Usage& usage, const DensityRules& rules) {
  if (is_useless(usage, rules) || !(usage.pull > rules.min_pull * usage.views)) return 0;
  return usage.pull * std::pow(usage.views, rules.view_bias - 1);
}

/// At most `count` splats with the greatest urges. The bar comes from a sample of them.
std::vector<int> parents_among(std::span<const Usage> usage, const DensityRules& rules, int count) {
  if (count <= 0) return {};
  const std::size_t stride = usage.size() / kSplatsPerTask + 1;
  std::vector<float> sample;
  for (std::size_t i = 0; i < usage.size(); i += stride) {
    sample.push_back(urge_to_split(usage[i], rules));
  }
  const auto bar =
      sample.begin() + static_cast<std::ptrdiff_t>(lesser(count / stride, sample.size() - 1));
  std::ranges::nth_element(sample, bar, std::greater{});
  std::vector<int> parents =
      parallel_collect<int>(usage.size(), kSplatsPerTask, [&](std::size_t i, auto& list) {
        const float urge = urge_to_split(usage[i], rules);
        if (urge > 0 && urge >= *bar) list.push_back(static_cast<int>(i));
      });
  parents.resize(lesser<std::size_t>(parents.size(), count));
  return parents;
}

}  // namespace

Regrowth plan_regrowth(std::span<const Usage> usage, const DensityRules& rules) {
  const std::vector<int> gaps =
      parallel_collect<int>(usage.size(), kSplatsPerTask, [&](std::size_t i, auto& list) {
        if (is_useless(usage[i], rules)) list.push_back(static_cast<int>(i));
      });
  Regrowth plan{.count = static_cast<int>(usage.size())};
  // If no photo shows any splat, the photos are of something else, and the splats are not to blame.
  if (gaps.size() == usage.size()) return plan;

  const int kept = plan.count - static_cast<int>(gaps.size());
  auto gap = gaps.begin();
  for (const int parent : parents_among(usage, rules, lesser(rules.wanted - kept, kept / 2))) {
    plan.splits.push_back({parent, gap == gaps.end() ? plan.count++ : *gap++});
  }
  for (auto last_gap = gaps.end(); gap != last_gap;) {
    if (*(last_gap - 1) == --plan.count) {
      --last_gap;
    } else {
      plan.moves.push_back({plan.count, *gap++});
    }
  }
  return plan;
}

}  // namespace hashlight::splats
