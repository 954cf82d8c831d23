// The passes on a GPU: the grid in single precision, around training's MLPs in half precision.
// Everything is queued on the caller's stream, and nothing is waited for.
#include "nerf/cuda/backward.cuh"
#include "nerf/parts/encoding.cuh"

namespace hashlight {
namespace cuda {
namespace {

/// The rows that the MLPs read and write, which are padded to `stride` halves.
struct HalfRows {
  Half4* quarters;
  int stride;

  __device__ __half& at(std::size_t sample, int column) const {
    return reinterpret_cast<__half*>(quarters)[sample * stride + column];
  }
};

/// A loss may have any scale, and half precision has a narrow range. So gradients are multiplied by
/// a factor that makes the largest of them `kLargest`, and the results are divided by it.
struct LossScale {
  static constexpr float kLargest = 8;
  float* largest;

  __device__ float unit() const { return greater(*largest, 1e-30F) / kLargest; }
};

__global__ void largest_kernel(const float* values, std::size_t count, LossScale scale) {
  const std::size_t i = Place(1).index;
  const float size = i < count ? std::abs(values[i]) : 0;
  // The bits of positive floats are in the order of their values, and NaN comes last.
  const unsigned bits = float_bits(size);
  auto* const largest = reinterpret_cast<unsigned*>(scale.largest);
  if (bits > *largest) atomicMax(largest, bits);
}

__global__ void narrow_kernel(const float* values, std::size_t count, int width, HalfRows rows) {
  const Place place(rows.stride);
  if (place.sample >= count) return;
  rows.at(place.sample, place.column) =
      place.column < width ? values[place.sample * width + place.column] : 0;
}

/// Takes `width` columns of gradients, from `first` on.
__global__ void widen_kernel(HalfRows rows, int first, LossScale scale, std::size_t count,
                             int width, float* values) {
  const Place place(width);
  if (place.sample >= count) return;
  values[place.index] = __half2float(rows.at(place.sample, first + place.column)) * scale.unit();
}

struct Samples {
  const Vec3* points;
  const Vec3* directions;
  int count;
  bool with_color;
};

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads)
    mlp_kernel(const __grid_constant__ NetworkView network, Samples samples, const Half4* rows,
               float* outputs) {
  const Field<Shape> field(network);
  const int own = thread_index();
  const int first = own - lane_index();
  const auto sample_of = [&](int row) { return lesser(first + row, samples.count - 1); };
  const auto features = Field<Shape>::Features::from([&](int row, int quarter) {
    return rows[sample_of(row) * 4 * Shape::kFeatureTiles + quarter];
  });
  RawSample output;
  if (samples.with_color) {
    field.set_direction(samples.directions[sample_of(lane_index())]);
    output = field.evaluate(features, sample_of);
  } else {
    output.log_density = field.log_density(features);
  }
  if (own >= samples.count) return;
  // A ReLU would hide the features' NaN.
  if (!is_in_unit_cube(samples.points[own])) output = {{NAN, NAN, NAN}, NAN};
  store_output(output, outputs, own, samples.with_color);
}

__global__ void teach_kernel(Samples samples, const float* d_outputs, LossScale scale,
                             TrainedSamples trained) {
  const int i = thread_index();
  if (i >= samples.count) return;
  const RawSample gradient = load_output(d_outputs, i, samples.with_color) * (1 / scale.unit());
  trained.points[i] = {samples.points[i], i};
  trained.outputs[i] = TrainedOutput::of(gradient * (1 / kGradientScale),
                                         samples.with_color ? samples.directions[i] : Vec3{}, i);
  if (i == 0) *trained.count = samples.count;
}

__global__ void matrix_gradient_kernel(MatrixArrays matrices, LossScale scale, float* d_params) {
  const int i = thread_index();
  if (i >= matrices.count) return;
  d_params[i] = matrices.gradients[matrices.places[i].gradient] * scale.unit();
}

__global__ void direction_gradient_kernel(Samples samples, HalfRows d_views, LossScale scale,
                                          Vec3* d_directions) {
  const int i = thread_index();
  if (i >= samples.count) return;
  float d_harmonics[kHarmonics];
  for (int k = 0; k < kHarmonics; ++k) d_harmonics[k] = d_views.at(i, k);
  d_directions[i] = harmonics_backward(samples.directions[i], d_harmonics) * scale.unit();
}

Samples samples_of(const NetworkPass& pass) {
  return {pass.samples.points.data(), pass.samples.directions.data(),
          static_cast<int>(pass.samples.points.size()), pass.with_color};
}

class CudaPasses final : public Passes {
 public:
  using Passes::Passes;

  void encode(const GridPass& pass, float* features) override {
    Queue queue = Queue::borrow(pass.stream.handle);
    cuda::encode(queue, layout_, pass, features);
  }

  void encode_backward(const GridPass& pass, const float* d_features,
                       const HashGridGradients& gradients) override {
    Queue queue = Queue::borrow(pass.stream.handle);
    cuda::encode_backward(queue, layout_, pass, d_features, gradients);
  }

  void forward(const NetworkPass& pass, float* outputs) override {
    if (pass.samples.points.empty()) return;
    with_inputs(pass, [&](Queue& queue) {
      with_shape(layout_, [&]<typename Shape>(Shape) {
        queue.launch("network", mlp_kernel<Shape>,
                     threads_for(pass.samples.points.size(), kFieldThreads), view(pass),
                     samples_of(pass), half_features_.data(), outputs);
      });
    });
  }

  void backward(const NetworkPass& pass, const float* d_outputs,
                const NetworkGradients& gradients) override {
    with_inputs(pass, [&](Queue& queue) {
      const Samples samples = samples_of(pass);
      const LossScale scale = run_backward(queue, pass, d_outputs);
      const auto widen = [&](HalfRows rows, int first, int width, float* values) {
        const std::size_t count = samples.count;
        queue.launch("network gradients", widen_kernel, threads_for(count * width), rows, first,
                     scale, count, width, values);
      };
      widen(feature_rows(d_features_), 0, layout_.grid_features(), features_.data());
      cuda::encode_backward(queue, layout_, grid_of(pass), features_.data(), grid_of(gradients));
      if (!gradients.params.empty()) {
        queue.launch("network gradients", matrix_gradient_kernel, threads_for(layout_.grid_offset),
                     matrices(pass), scale, gradients.params.data());
      }
      const HalfRows d_views{d_views_.data(), 4 * kViewQuarters};
      if (!gradients.directions.empty()) {
        queue.launch("network gradients", direction_gradient_kernel, threads_for(samples.count),
                     samples, d_views, scale, gradients.directions.data());
      }
      if (!gradients.extra.empty()) {
        widen(d_views, kHarmonics, layout_.extra_inputs, gradients.extra.data());
      }
    });
  }

 private:
  /// Queues the matrices' tiles and the samples' features, and then `work(queue)`. Calls take turns
  /// with the buffers, also if they come on different streams.
  template <typename Work>
  void with_inputs(const NetworkPass& pass, const Work& work) {
    const std::scoped_lock lock(mutex_);
    Queue queue = Queue::borrow(pass.stream.handle);
    if (places_.size() == 0) make_tiles(queue);
    queue.wait_for(last_use_);
    pack_matrices(queue, matrices(pass));

    const std::size_t count = pass.samples.points.size();
    features_.reserve(count * layout_.grid_features());
    half_features_.reserve(count * feature_quarters(layout_));
    cuda::encode(queue, layout_, grid_of(pass), features_.data());
    const HalfRows rows = feature_rows(half_features_);
    queue.launch("network inputs", narrow_kernel, threads_for(count * rows.stride),
                 features_.data(), count, layout_.grid_features(), rows);
    work(queue);
    queue.record(last_use_);
  }

  void make_tiles(Queue& queue) {
    with_shape(layout_, [&]<typename Shape>(Shape) {
      forward_.reserve(Shape::kWeightTiles * kWarp);
      transposed_.reserve(Shape::kWeightTiles * kWarp);
      d_tiles_.reserve(Shape::kWeightTiles * kTileValues);
    });
    queue.clear(forward_.data(), forward_.size());
    queue.clear(transposed_.data(), transposed_.size());
    queue.record(last_use_);
    places_ = Buffer<MatrixPlace>(matrix_places(layout_));
    Queue::borrow(nullptr).finish();  // The copy may still be under way on the default stream.
  }

  /// Through the MLPs, into `d_tiles_`, `d_features_` and `d_views_`.
  LossScale run_backward(Queue& queue, const NetworkPass& pass, const float* d_outputs) {
    const std::size_t count = pass.samples.points.size();
    points_.reserve(count);
    taught_.reserve(count);
    d_features_.reserve(count * feature_quarters(layout_));
    if (pass.with_color) d_views_.reserve(count * kViewQuarters);

    const LossScale scale{largest_.data()};
    const std::size_t values = count * (pass.with_color ? NerfNetwork::kOutputs : 1);
    queue.clear(scale.largest);
    queue.launch("network gradients", largest_kernel, threads_for(values), d_outputs, values,
                 scale);
    const TrainedSamples trained{points_.data(), taught_.data(), count_.data(),
                                 static_cast<int>(count), half_features_.data()};
    queue.launch("network gradients", teach_kernel, threads_for(count), samples_of(pass), d_outputs,
                 scale, trained);
    queue.clear(d_tiles_.data(), d_tiles_.size());
    backward_mlps(queue, layout_, view(pass), matrices(pass), trained,
                  {d_features_.data(), d_views_.data()}, pass.with_color);
    return scale;
  }

  HalfRows feature_rows(const Buffer<Half4>& buffer) const {
    return {buffer.data(), 4 * feature_quarters(layout_)};
  }

  /// Nothing writes to the weights.
  MatrixArrays matrices(const NetworkPass& pass) const {
    return {.count = static_cast<int>(layout_.grid_offset),
            .places = places_.data(),
            .weights = const_cast<float*>(pass.params),
            .gradients = d_tiles_.data(),
            .forward = forward_.data(),
            .transposed = transposed_.data()};
  }

  /// It has no grid, since the features are ready.
  NetworkView view(const NetworkPass& pass) const {
    return {.matrices = forward_.data(),
            .density_depth = static_cast<int>(layout_.density.size()) - 1,
            .color_depth = static_cast<int>(layout_.color.size()) - 1,
            .extra = pass.samples.extra.data(),
            .extra_stride = layout_.extra_inputs,
            .extra_inputs = layout_.extra_inputs};
  }

  std::mutex mutex_;
  Event last_use_;
  Buffer<MatrixPlace> places_;
  Buffer<Tile> forward_, transposed_;
  Buffer<float> d_tiles_, largest_{1};
  Buffer<float> features_;  ///< Later their gradients.
  Buffer<Half4> half_features_, d_features_, d_views_;
  Buffer<TrainedPoint> points_;
  Buffer<TrainedOutput> taught_;
  Buffer<int> count_{1};
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Passes> make_cuda_passes(const NetworkLayout& layout) {
  return std::make_unique<cuda::CudaPasses>(layout);
}

}  // namespace hashlight
