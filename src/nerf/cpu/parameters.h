#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "nerf/model/backend_network.h"
#include "nerf/model/model.h"

namespace hashlight::cpu {

/// One float for each weight, in `NetworkLayout`'s order. It lies on huge pages where the system
/// has them, since table entries are read at random and would each miss the TLB.
class WeightArray {
 public:
  /// Uninitialised.
  explicit WeightArray(std::size_t size);
  /// Takes `values`, then zeros.
  void assign(std::span<const float> values);

  float* data() { return values_.get(); }
  const float* data() const { return values_.get(); }
  std::vector<float> to_vector() const { return {data(), data() + size_}; }

 private:
  std::size_t size_;
  std::unique_ptr<float, decltype(&std::free)> values_;
};

struct Parameters {
  explicit Parameters(const Model& model);
  void write(const Model& model);

  const float* weights(WeightSet set) const {
    return (set == WeightSet::kLatest ? latest : averaged).data();
  }

  WeightArray averaged, latest, gradients, first_moments, second_moments;
};

}  // namespace hashlight::cpu
