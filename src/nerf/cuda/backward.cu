// The MLPs' backward pass. Running them forward again from the stored features is cheaper than
// storing their layers. Each warp then carries 16 samples backward in its registers. A matrix's
// gradient sums over all samples, so for that the block shares each layer in shared memory, and
// each warp owns a part of every matrix, which it keeps in registers until the kernel ends.
#include "nerf/cuda/backward.cuh"

namespace hashlight::cuda {
namespace {

constexpr int kBlockSamples = kFieldWarps * kTileSide;

/// This warp's part of one matrix's gradient.
template <int kOutputs, int kInputs>
class MatrixGradient {
 public:
  /// Adds the block's dyᵀ·x, and returns this warp's dx. All warps call it together.
  __device__ Tiles<1, kInputs> backward(const Tiles<1, kInputs>& x, const Tiles<1, kOutputs>& dy,
                                        const Tile* transposed) {
    extern __shared__ SharedTile shared[];
    SharedTile* const xs = shared;
    SharedTile* const dys = shared + kFieldWarps * kInputs;

    __syncthreads();
#pragma unroll
    for (int i = 0; i < kInputs; ++i) xs[warp_index() * kInputs + i].store(x.at[0][i]);
#pragma unroll
    for (int i = 0; i < kOutputs; ++i) dys[warp_index() * kOutputs + i].store(dy.at[0][i]);
    const auto dx = multiply<kInputs>(dy, transposed);
    __syncthreads();

    if (first_tile() >= kTiles) return dx;
    const int output = first_tile() / kInputs;
#pragma unroll(kOwned <= 2 ? 4 : 1)
    for (int warp = 0; warp < kFieldWarps; ++warp) {
      const Tile left = dys[warp * kOutputs + output].transposed();
#pragma unroll
      for (int i = 0; i < kOwned; ++i) {
        multiply_add(sums_[i], left, xs[warp * kInputs + first_tile() % kInputs + i].transposed());
      }
    }
    return dx;
  }

  __device__ void add_to(float* gradients) const {
    if (first_tile() >= kTiles) return;
    gradients += first_tile() * kTileValues + lane_index();
#pragma unroll
    for (int i = 0; i < 8 * kOwned; ++i)
      atomicAdd(gradients + i * kWarp, sums_[i / 8].value[i % 8]);
  }

 private:
  static constexpr int kTiles = kOutputs * kInputs;
  static constexpr int kFairShare = divide_up(kTiles, kFieldWarps);
  /// Neighbours in one row of tiles.
  static constexpr int kOwned = kInputs % kFairShare == 0 ? kFairShare : kInputs;

  __device__ static int first_tile() { return warp_index() * kOwned; }

  SumTile sums_[kOwned];
};

/// An MLP's layers for the current samples, and this warp's part of its gradient.
template <typename Mlp>
class MlpGradient {
 public:
  using Hidden = Tiles<1, Mlp::kWidth>;

  __device__ explicit MlpGradient(int depth) : depth_(depth) {}

  __device__ Tiles<1, 1> forward(const Tiles<1, Mlp::kInputs>& input, const Tile* weights) {
    return mlp_forward<Mlp>(input, weights, depth_, [this](int index, const Hidden& layer) {
      hidden_[index] = last_hidden_ = layer;
    });
  }

  __device__ Tiles<1, Mlp::kInputs> backward(const Tiles<1, Mlp::kInputs>& input,
                                             const Tiles<1, 1>& d_output, const Tile* transposed) {
    Hidden delta = where_positive(
        last_hidden_,
        last_.backward(last_hidden_, d_output, matrix_of<Mlp>(transposed, Mlp::kDepth)));
#pragma unroll
    for (int layer = Mlp::kDepth - 1; layer > 0; --layer) {
      if (layer >= depth_) continue;
      const Hidden& below = hidden_[layer - 1];
      delta = where_positive(
          below, middle_[layer - 1].backward(below, delta, matrix_of<Mlp>(transposed, layer)));
    }
    return first_.backward(input, delta, matrix_of<Mlp>(transposed, 0));
  }

  __device__ void add_to(float* gradients) const {
    const auto of = [&](int matrix) {
      return gradients + Mlp::slots().start_of(matrix) * kTileValues;
    };
    first_.add_to(of(0));
#pragma unroll
    for (int layer = 1; layer < Mlp::kDepth; ++layer) {
      if (layer < depth_) middle_[layer - 1].add_to(of(layer));
    }
    last_.add_to(of(Mlp::kDepth));
  }

 private:
  int depth_;
  Hidden hidden_[Mlp::kDepth];
  Hidden last_hidden_;  ///< Registers cannot be indexed by `depth_`.
  MatrixGradient<Mlp::kWidth, Mlp::kInputs> first_;
  MatrixGradient<Mlp::kWidth, Mlp::kWidth> middle_[greater(Mlp::kDepth - 1, 1)];
  MatrixGradient<1, Mlp::kWidth> last_;
};

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads)
    backward_kernel(const __grid_constant__ NetworkView network, MatrixArrays matrices,
                    TrainedSamples samples, BackwardOutputs outputs, bool with_color) {
  constexpr int kQuarters = 4 * Shape::kFeatureTiles;
  const int count = lesser(*samples.count, samples.capacity);
  if (blockIdx.x * kBlockSamples >= count) return;
  MlpGradient<typename Shape::Density> density(density_depth<Shape>(network));
  MlpGradient<typename Shape::Color> color(color_depth<Shape>(network));

  for (int block = blockIdx.x * kBlockSamples; block < count; block += gridDim.x * kBlockSamples) {
    // Rows past the end repeat the last sample, with a gradient of zero.
    const int first = block + warp_index() * kTileSide;
    const auto sample = [&](int row) { return lesser(first + row, count - 1); };
    const auto features = Tiles<1, Shape::kFeatureTiles>::from([&](int row, int quarter) {
      return samples.features[samples.points[sample(row)].row * kQuarters + quarter];
    });
    const auto taught = Tiles<1, 1>::from([&](int row, int quarter) {
      return quarter == 0 && first + row < count ? samples.outputs[first + row].gradient : Half4{};
    });
    const auto harmonics = Tiles<1, 1>::from([&](int row, int quarter) {
      const auto [y] = PackedHarmonics::of(samples.outputs[sample(row)].direction);
      return quarter < 2 ? (quarter == 0 ? y[0] : y[1]) : (quarter == 2 ? y[2] : y[3]);
    });

    const auto densities = density.forward(features, network.matrices);
    Tiles<1, 1> d_colors, d_densities;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const Half4 gradient = taught.at[0][0].row(half);
      d_colors.at[0][0].set_row(half, {gradient.low, {gradient.high.x, 0}});
      d_densities.at[0][0].set_row(half, {{gradient.high.y, 0}, {0, 0}});
    }
    if (with_color) {
      const auto inputs = color_inputs<Shape>(network, densities, harmonics, [&](int row) {
        return samples.outputs[sample(row)].source;
      });
      color.forward(inputs, network.matrices);
      auto d_inputs = color.backward(inputs, d_colors, matrices.transposed);
      d_densities.at[0][0] = d_densities.at[0][0] + d_inputs.at[0][0];
      if (outputs.d_views != nullptr) {
        d_inputs.to([&](int row, int quarter, Half4 values) {
          const int view_quarter = quarter - kDensityOutputs / 4;
          if (view_quarter < 0 || first + row >= count) return;
          outputs.d_views[(first + row) * kViewQuarters + view_quarter] = values;
        });
      }
    }
    density.backward(features, d_densities, matrices.transposed)
        .to([&](int row, int quarter, Half4 values) {
          if (first + row < count) outputs.d_features[(first + row) * kQuarters + quarter] = values;
        });
  }
  density.add_to(matrices.gradients);
  color.add_to(matrices.gradients);
}

}  // namespace

int feature_quarters(const NetworkLayout& layout) {
  int quarters = 0;
  with_shape(layout, [&]<typename Shape>(Shape) { quarters = 4 * Shape::kFeatureTiles; });
  return quarters;
}

void backward_mlps(Queue& queue, const NetworkLayout& layout, const NetworkView& network,
                   const MatrixArrays& matrices, const TrainedSamples& samples,
                   const BackwardOutputs& outputs, bool with_color) {
  with_shape(layout, [&]<typename Shape>(Shape) {
    const std::size_t shared = 2 * Shape::Color::kWidth * kFieldWarps * sizeof(SharedTile);
    queue.launch("backward", backward_kernel<Shape>,
                 filling_gpu(backward_kernel<Shape>, kFieldThreads, shared), network, matrices,
                 samples, outputs, with_color);
  });
}

FeatureGradients backward(Queue& queue, Weights& weights, const NetworkView& network,
                          const TrainedSamples& samples, const BackwardOutputs& outputs,
                          bool with_color) {
  backward_mlps(queue, weights.layout(), network, weights.matrices(), samples, outputs, with_color);
  const FeatureGradients gradients{samples.points, &outputs.d_features->low,
                                   2 * feature_quarters(weights.layout()), samples.count,
                                   samples.capacity};
  scatter(queue, network.grid, gradients, weights.grid().gradients);
  return gradients;
}

}  // namespace hashlight::cuda
