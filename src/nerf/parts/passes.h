// What `HashGrid` and `NerfNetwork` ask of a processor.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "hashlight/nerf_network.h"
#include "nerf/model/composite.h"
#include "nerf/model/layout.h"

namespace hashlight {

/// A grid at some points.
struct GridPass {
  const float* table;
  std::span<const Vec3> points;
  Stream stream;
};

/// A network at some samples.
struct NetworkPass {
  const float* params;
  NetworkSamples samples;
  bool with_color;  ///< Otherwise there are only points, and one output for each.
  Stream stream;
};

/// A sample's values in the array of a pass's outputs, or of their gradients.
HL_HOST_DEVICE RawSample load_output(const float* array, std::size_t sample, bool with_color) {
  if (!with_color) return {{}, array[sample]};
  const float* const row = array + sample * NerfNetwork::kOutputs;
  return {{row[0], row[1], row[2]}, row[3]};
}
HL_HOST_DEVICE void store_output(RawSample output, float* array, std::size_t sample,
                                 bool with_color) {
  const float values[] = {output.color.x, output.color.y, output.color.z, output.log_density};
  const int count = with_color ? NerfNetwork::kOutputs : 1;
  for (int i = 0; i < count; ++i) array[sample * count + i] = values[with_color ? i : 3];
}

/// The arrays have been checked, and lie in the processor's memory. Backward passes overwrite the
/// gradients that are not empty.
class Passes {
 public:
  explicit Passes(const NetworkLayout& layout) : layout_(layout) {}
  virtual ~Passes() = default;

  virtual void encode(const GridPass& pass, float* features) = 0;
  virtual void encode_backward(const GridPass& pass, const float* d_features,
                               const HashGridGradients& gradients) = 0;
  virtual void forward(const NetworkPass& pass, float* outputs) = 0;
  virtual void backward(const NetworkPass& pass, const float* d_outputs,
                        const NetworkGradients& gradients) = 0;

 protected:
  /// The grid's share of a network's pass, and of its gradients.
  GridPass grid_of(const NetworkPass& pass) const {
    return {pass.params + layout_.grid_offset, pass.samples.points, pass.stream};
  }
  HashGridGradients grid_of(const NetworkGradients& all) const {
    return {all.params.subspan(all.params.empty() ? 0 : layout_.grid_offset), all.points};
  }

  const NetworkLayout& layout_;
};

std::unique_ptr<Passes> make_cpu_passes(const NetworkLayout& layout);
std::unique_ptr<Passes> make_cuda_passes(const NetworkLayout& layout);

/// A layout and its passes on either processor. CUDA starts when a call first needs it.
class Processors {
 public:
  explicit Processors(const Config& config);

  const NetworkLayout& layout() const { return layout_; }
  /// Also checks the points, as far as that is possible without waiting for a GPU.
  Passes& passes_for(std::span<const Vec3> points, Stream stream);

 private:
  NetworkLayout layout_;
  std::unique_ptr<Passes> cpu_, cuda_;
  std::mutex starting_;
};

/// Throws unless the array `name` has the size that it needs.
void check_array_size(std::string_view name, std::size_t given, std::size_t needed);
/// The same for a gradient, which may also be empty.
void check_gradient_size(std::string_view name, std::size_t given, std::size_t needed);

}  // namespace hashlight
