// Fitting the coefficients of one lens to another.
#pragma once

#include <array>
#include <numeric>

namespace hashlight {

inline constexpr int kFitTerms = 6;
inline constexpr int kFitSamples = 64;
using FitColumn = std::array<double, kFitSamples>;

/// The weights of `columns` that come nearest to `miss`, which is left holding what they lack.
inline std::array<double, kFitTerms> least_squares(std::array<FitColumn, kFitTerms> columns,
                                                   FitColumn& miss) {
  const auto remove_along = [](const FitColumn& axis, FitColumn& from) {
    const double share = std::inner_product(axis.begin(), axis.end(), from.begin(), 0.0) /
                         std::inner_product(axis.begin(), axis.end(), axis.begin(), 0.0);
    for (int i = 0; i < kFitSamples; ++i) from[i] -= share * axis[i];
    return share;
  };
  // Gram-Schmidt, then substitution backwards.
  std::array<double, kFitTerms> weights{};
  std::array<std::array<double, kFitTerms>, kFitTerms> shares{};
  for (int i = 0; i < kFitTerms; ++i) {
    weights[i] = remove_along(columns[i], miss);
    for (int j = i + 1; j < kFitTerms; ++j) shares[i][j] = remove_along(columns[i], columns[j]);
  }
  for (int i = kFitTerms - 1; i >= 0; --i) {
    for (int j = i + 1; j < kFitTerms; ++j) weights[i] -= shares[i][j] * weights[j];
  }
  return weights;
}

}  // namespace hashlight
