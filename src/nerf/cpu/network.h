#pragma once

#include <vector>

#include "device/team.h"
#include "nerf/cpu/evaluator.h"
#include "nerf/cpu/parameters.h"
#include "nerf/model/backend_network.h"
#include "nerf/model/model.h"

namespace hashlight::cpu {

/// The weights, and the means for each worker of a team to evaluate them.
class Network final : public BackendNetwork {
 public:
  Network(const Model& model, const Team& team);

  Parameters& parameters() { return parameters_; }
  Evaluator& evaluator(int worker) { return evaluators_[worker]; }
  /// The model's extra inputs.
  const float* extra() const { return extra_.data(); }
  /// Whether colours come from an exponential.
  bool hdr() const { return hdr_; }

  /// Carries the gradient of a block's features back to its points.
  Row3 point_gradients(const Row3& points, const Row* d_features) const;

  std::vector<float> weight_gradients() override { return parameters_.gradients.to_vector(); }

 private:
  std::vector<float> evaluate(const NetworkInputs& inputs, int layer, WeightSet set) override;
  Backpropagated backpropagate(const NetworkInputs& inputs,
                               std::span<const RawSample> d_outputs) override;

  /// Runs the forward pass on a block's worth of `inputs`.
  void forward_block(Evaluator& evaluator, const NetworkInputs& inputs, IndexRange range,
                     WeightSet set) const;

  const Team& team_;
  bool hdr_;
  std::vector<float> extra_;
  Parameters parameters_;
  std::vector<Evaluator> evaluators_;
};

}  // namespace hashlight::cpu
