#include "nerf/snapshot/quantizer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

constexpr float kMaxMultiple = 127;
constexpr std::uint32_t kSampledEntries = 2048;

std::size_t sampled_entry(std::uint32_t number, std::size_t entries) {
  return Random(number, 0).below(static_cast<std::uint32_t>(entries));
}

/// A moment covers only an entry's last few gradients, and holds only for small errors. Its root
/// trusts it less, and loses less for that.
float importance(float second_moment) { return std::sqrt(second_moment); }

/// ⌊log2 value⌋ for a positive number.
int binary_exponent(float value) { return static_cast<int>(float_bits(value) >> 23 & 0xff) - 127; }

}  // namespace

bool knows_importance(const Model& model) {
  constexpr std::int64_t kEnoughSteps = 1000;
  return model.optimizer && model.optimizer->steps > 0 &&
         model.optimizer->steps >= std::min(model.info.step, kEnoughSteps);
}

LevelQuantizer::LevelQuantizer(const Model& model, const NetworkLayout& layout,
                               const GridLevel& level)
    : features_(layout.features), entries_(level.size) {
  const std::size_t first = layout.grid_offset + std::size_t{level.offset} * features_;
  values_ = std::span(model.weights).subspan(first, entries_ * features_);
  std::uint32_t largest = float_bits(1e-12F);  // Comparing bits lets the loop be vectorised.
  for (const float value : values_) largest = std::max(largest, float_bits(std::abs(value)));
  finest_step_ = std::bit_cast<float>(largest) / (1 << (kGrades - 1));

  if (!knows_importance(model)) {
    // Each sample reads each level once, so an entry of a smaller level is read more often.
    least_weight_ = 1 / static_cast<float>(entries_);
    return;
  }
  moments_ = std::span(model.optimizer->second_moments).subspan(first, values_.size());
  // A gradient also vanishes where the density is nearly zero, and a large error would end that.
  // So every entry that was trained counts for at least a share of the mean one.
  constexpr double kLeastShare = 0.1;
  double sum = 0, trained = 0;
  for (std::uint32_t i = 0; i < kSampledEntries; ++i) {
    const float moment = moments_[sampled_entry(i, entries_) * features_];
    sum += importance(moment);
    trained += moment > 0 ? 1 : 0;
  }
  if (trained > 0) least_weight_ = static_cast<float>(kLeastShare * sum / trained);
}

QuantizedEntry LevelQuantizer::quantize(std::size_t entry) const {
  std::array<float, kMaxEntryFeatures> values{}, weights{};
  float least_cost = prices_[0].base, total_weight = 0, largest = 0;
  for (int f = 0; f < features_; ++f) {
    const std::size_t i = entry * features_ + f;
    values[f] = values_[i];
    if (moments_.empty()) {
      weights[f] = trade_off_ * least_weight_;
    } else if (moments_[i] > 0) {
      weights[f] = trade_off_ * (importance(moments_[i]) + least_weight_);
    }
    least_cost += weights[f] * square(values[f]);
    total_weight += weights[f];
    largest = std::max(largest, std::abs(values[f]));
  }
  QuantizedEntry best;
  if (total_weight == 0) return best;

  // A step s costs weight·s²/12 − log2 s, which is least where weight·s² = 6/ln 2. Only the grades
  // around that are tried, and none so fine that the multiples would not fit a byte.
  const float ideal_square = 8.66F * features_ / (total_weight * square(finest_step_));
  const int below_ideal = binary_exponent(2 * ideal_square) / 2;
  const int finest_that_fits = binary_exponent(largest / (kMaxMultiple * finest_step_)) + 2;
  const int first = clamp(std::max(below_ideal, finest_that_fits), 1, kGrades - 2);
  for (int grade = first; grade < std::min(first + 3, kGrades); ++grade) {
    const float step = step_of_grade(finest_step_, grade);
    QuantizedEntry candidate{grade};
    float cost = prices_[grade].base;
    for (int f = 0; f < kMaxEntryFeatures; ++f) {
      const float size = std::abs(values[f]);
      const int multiple = static_cast<int>(lesser(size / step + 0.5F, kMaxMultiple));
      cost += weights[f] * square(size - multiple * step) + prices_[grade].per_multiple * multiple;
      candidate.multiples[f] = static_cast<std::int8_t>(values[f] < 0 ? -multiple : multiple);
    }
    if (cost < least_cost) {
      least_cost = cost;
      best = candidate;
    }
  }
  return best;
}

LevelQuantizer::Price LevelQuantizer::price_of(int grade, double share,
                                               double mean_multiple) const {
  if (grade == 0) return {static_cast<float>(-std::log2(share))};
  const double ratio = (std::hypot(1.0, mean_multiple) - 1) / mean_multiple;
  // A Huffman code takes a bit at least.
  const double zero_bits = std::max(1.0, std::log2((1 + ratio) / (1 - ratio)));
  return {static_cast<float>(features_ * zero_bits - std::log2(share)),
          static_cast<float>(-std::log2(ratio))};
}

double LevelQuantizer::fit(float trade_off) {
  constexpr int kRounds = 6;
  trade_off_ = trade_off;
  // At first a value of an eighth of the largest is taken as typical.
  const auto guess = [](int grade) { return std::max(std::ldexp(1.0, kGrades - 3 - grade), 0.5); };
  for (int grade = 0; grade < kGrades; ++grade) {
    prices_[grade] = price_of(grade, 1.0 / kGrades, guess(grade));
  }
  double bits = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::array<double, kGrades> counts{}, multiples{};
    for (std::uint32_t i = 0; i < kSampledEntries; ++i) {
      const QuantizedEntry entry = quantize(sampled_entry(i, entries_));
      ++counts[entry.grade];
      for (const std::int8_t multiple : entry.multiples)
        multiples[entry.grade] += std::abs(multiple);
    }
    bits = 0;
    for (int grade = 0; grade < kGrades; ++grade) {
      const Price price =
          price_of(grade, (counts[grade] + 1) / (kSampledEntries + kGrades),
                   (multiples[grade] + guess(grade)) / (counts[grade] * features_ + 1));
      bits += counts[grade] * price.base + multiples[grade] * price.per_multiple;
      prices_[grade] = price;
    }
  }
  return bits / kSampledEntries * static_cast<double>(entries_);
}

std::vector<LevelQuantizer> fit_quantizers(const Model& model, const NetworkLayout& layout) {
  std::vector<LevelQuantizer> levels = parallel_collect<LevelQuantizer>(
      layout.levels.size(), 1, [&](std::size_t level, std::vector<LevelQuantizer>& list) {
        list.emplace_back(model, layout, layout.levels[level]);
      });
  const double budget =
      model.info.config.training.compact_bits * static_cast<double>(layout.grid_size());
  // Bisects the trade-off's logarithm. The last one tried is as good as any.
  constexpr int kBisections = 12;
  float middle = 20, reach = 20;
  for (int round = 0; round < kBisections; ++round, reach /= 2) {
    const double bits = parallel_sum(
        levels.size(), 1, [&](std::size_t level) { return levels[level].fit(std::exp(middle)); });
    middle += bits > budget ? -reach : reach;
  }
  return levels;
}

}  // namespace hashlight
