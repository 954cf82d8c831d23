// The weights on the GPU, with their gradients, moments and running average.
//
// The optimizer's time is the grid's memory traffic, so the grid is kept small: weights and
// gradients in fp16 and moments in bfloat16, with no single-precision copy. Random rounding lets
// updates below a weight's precision add up. The few matrix weights are kept in single precision,
// and copied into tiles for the tensor cores after each step.
#pragma once

#include <cuda_bf16.h>

#include <vector>

#include "nerf/cuda/field.cuh"
#include "nerf/model/backend_network.h"
#include "nerf/model/model.h"
#include "nerf/model/update.h"

namespace hashlight::cuda {

/// Gradients are multiplied by this, which keeps small ones within the range of fp16.
inline constexpr float kGradientScale = 128;

/// Where one matrix weight is in each packed array.
struct MatrixPlace {
  int forward, transposed;  ///< In halves.
  int gradient;             ///< [weight tile][value][lane]
};

/// For each matrix weight in turn.
std::vector<MatrixPlace> matrix_places(const NetworkLayout& layout);

struct MatrixArrays {
  int count;
  const MatrixPlace* places;
  float *weights, *first_moments, *second_moments, *average;
  float* gradients;
  Tile *forward, *transposed;

  __device__ void pack(int index, float weight) const {
    reinterpret_cast<__half*>(forward)[places[index].forward] = weight;
    reinterpret_cast<__half*>(transposed)[places[index].transposed] = weight;
  }
};

/// Copies the `weights` into the `forward` and the `transposed` tiles.
void pack_matrices(Queue& queue, const MatrixArrays& matrices);

struct GridArrays {
  int features;
  __half *weights, *gradients;
  __nv_bfloat16 *first_moments, *second_moments;
  float* average;
};

class Weights {
 public:
  Weights(Queue& queue, const NetworkLayout& layout, const Model& model);

  const NetworkLayout& layout() const { return layout_; }
  NetworkView view(WeightSet set);
  MatrixArrays matrices() const;
  GridArrays grid() const;

  /// See `Backend::fold_grid`.
  void fold(int log2_size);
  /// One step of the optimizer.
  void update(const UpdatePlan& plan);

  /// These allocate nothing on the device, so they work on a full card.
  void read(Model& model);
  void write(const Model& model);
  std::vector<float> read_gradients();

 private:
  /// A level as kernels see it while the grid is folded.
  GridLevel folded(GridLevel level) const;
  /// Copies the entries in use to all that fold onto them, which changes no feature.
  void replicate();
  /// Rounds the average to the fp16 copy that kernels read.
  void publish_average();

  Queue& queue_;
  const NetworkLayout& layout_;
  bool hdr_;
  Buffer<float> extra_;

  Buffer<MatrixPlace> places_;
  Buffer<float> matrix_weights_, matrix_first_, matrix_second_, matrix_average_, matrix_gradients_;
  Buffer<Tile> forward_, transposed_, published_matrices_;

  Buffer<__half> grid_weights_, grid_gradients_, published_grid_;
  Buffer<__nv_bfloat16> grid_first_, grid_second_;
  Buffer<float> grid_average_;
  bool average_changed_ = true;
  std::uint32_t used_entries_ = UINT32_MAX;  ///< Of each hashed level.

  Buffer<float> staging_{1 << 20};  ///< The grid's arrays pass through it to and from the host.
};

}  // namespace hashlight::cuda
