// A matrix of an MLP, applied to a block of samples.
#pragma once

#include <cstddef>

#include "nerf/cpu/block.h"

namespace hashlight::cpu {

inline constexpr int kRowTile = 4;  ///< The kernels work on this many rows at once.

/// The part of a matrix that is not padding, and the rows of a block that it connects.
struct Layer {
  std::size_t offset = 0;        ///< Of the matrix among the weights.
  int stride = 0;                ///< The matrix's row length.
  int inputs = 0, outputs = 0;   ///< Multiples of `kRowTile`.
  int in_row = 0, out_row = 0;   ///< The first of each.
  bool rectified_input = false;  ///< The layer before ends in a ReLU.
  bool rectified_output = false;
};

/// Computes the layer's output `rows` from its input ones.
void layer_forward(const Layer& layer, const float* weights, Row* rows);

/// Computes `d_rows` of the layer's inputs from those of its outputs, and adds to `d_weights`. The
/// gradient of a rectified row is with respect to its value before the ReLU.
void layer_backward(const Layer& layer, const float* weights, const Row* rows, Row* d_rows,
                    float* d_weights);

}  // namespace hashlight::cpu
