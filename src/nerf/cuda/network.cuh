#pragma once

#include "nerf/cuda/weights.cuh"

namespace hashlight::cuda {

class CudaNetwork final : public BackendNetwork {
 public:
  CudaNetwork(Queue& queue, const Model& model);

  Weights& weights() { return weights_; }
  std::vector<float> weight_gradients() override { return weights_.read_gradients(); }

 protected:
  std::vector<float> evaluate(const NetworkInputs& inputs, int layer, WeightSet set) override;
  Backpropagated backpropagate(const NetworkInputs& inputs,
                               std::span<const RawSample> d_outputs) override;

 private:
  struct Query;
  /// Rows of `quarters` `Half4`s of a layer.
  Buffer<Half4> run(const Query& query, int layer, int quarters);

  Queue& queue_;
  Weights weights_;
};

}  // namespace hashlight::cuda
