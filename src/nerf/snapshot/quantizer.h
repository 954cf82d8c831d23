// Rounds a hash grid so that it loses the least for its size.
//
// Each entry takes one *grade*: 0 drops it, and each grade above that rounds its features to twice
// the step of the grade before. It takes the one with the least sum of bits and weighted squared
// error, as in Chou, Lookabaugh and Gray, "Entropy-Constrained Vector Quantization" (1989). The
// weight follows Adam's second moment, which estimates the diagonal of the Fisher information
// (Kingma and Ba, 2015), times one trade-off for the whole grid.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nerf/model/layout.h"
#include "nerf/model/model.h"

namespace hashlight {

inline constexpr int kGrades = 11;
inline constexpr int kMaxEntryFeatures = 4;

/// `finest_step` is that of grade 1.
inline float step_of_grade(float finest_step, int grade) {
  return finest_step * static_cast<float>(1 << grade >> 1);
}

struct QuantizedEntry {
  int grade = 0;
  std::array<std::int8_t, kMaxEntryFeatures> multiples{};  ///< Of the grade's step.
};

/// Quantises the entries of one level. The model must outlive it.
class LevelQuantizer {
 public:
  LevelQuantizer(const Model& model, const NetworkLayout& layout, const GridLevel& level);

  /// Sets the bits that a unit of weighted squared error is worth, and learns from a sample of the
  /// entries what each grade then costs. Returns the bits that the level will take.
  double fit(float trade_off);

  float finest_step() const { return finest_step_; }
  QuantizedEntry quantize(std::size_t entry) const;

 private:
  /// The bits of an entry of one grade, if its multiples follow a discrete Laplace distribution.
  struct Price {
    float base = 0, per_multiple = 0;
  };

  Price price_of(int grade, double share, double mean_multiple) const;

  int features_;
  std::size_t entries_;
  std::span<const float> values_, moments_;
  float finest_step_ = 0;
  float least_weight_ = 0;
  float trade_off_ = 0;
  std::array<Price, kGrades> prices_{};
};

/// Whether the model's second moments tell which entries matter. Those of a short resumed run miss
/// many that do.
bool knows_importance(const Model& model);

/// One for each level, fitted so that the grid takes about the config's `compact_bits` a value.
std::vector<LevelQuantizer> fit_quantizers(const Model& model, const NetworkLayout& layout);

}  // namespace hashlight
