#include "nerf/cuda/network.cuh"

#include "nerf/cuda/backward.cuh"

namespace hashlight::cuda {
namespace {

struct Samples {
  const Vec3* points;
  const Vec3* directions;  ///< Null for the density network alone.
  int count;
};

/// Which layer to write out, and where.
struct LayerSink {
  int layer;
  int quarters;
  Half4* rows;  ///< [count × quarters]
};

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads)
    layer_kernel(const __grid_constant__ NetworkView network, Samples samples, LayerSink sink) {
  const Field<Shape> field(network);
  const int first = thread_index() - lane_index();
  const int own = lesser(thread_index(), samples.count - 1);

  int layer = 0;
  const auto observe = [&](int /*index*/, auto tiles) {
    if (layer++ != sink.layer) return;
    tiles.to([&](int row, int quarter, Half4 values) {
      if (first + row >= samples.count || quarter >= sink.quarters) return;
      sink.rows[static_cast<std::size_t>(first + row) * sink.quarters + quarter] = values;
    });
  };
  const auto features = field.encode(samples.points[own]);
  observe(0, features);
  const auto densities = field.density(features, observe);
  observe(0, densities);
  if (samples.directions == nullptr) return;
  field.set_direction(samples.directions[own]);
  observe(0,
          field.color(
              densities, [&](int row) { return lesser(first + row, samples.count - 1); }, observe));
}

__global__ void teach_kernel(Samples samples, const RawSample* d_outputs, TrainedSamples trained) {
  const int i = thread_index();
  if (i >= samples.count) return;
  trained.points[i] = {samples.points[i], i};
  trained.outputs[i] =
      TrainedOutput::of(d_outputs[i], samples.directions ? samples.directions[i] : Vec3{}, i);
  if (i == 0) *trained.count = samples.count;
}

/// The first `columns` values of each row, times `scale`.
std::vector<float> download_rows(const Buffer<Half4>& buffer, int quarters, int columns,
                                 float scale) {
  const std::vector<Half4> rows = buffer.download();
  std::vector<float> values;
  values.reserve(rows.size() / quarters * columns);
  for (std::size_t row = 0; row < rows.size(); row += quarters) {
    for (int i = 0; i < columns; ++i) {
      const __half2 pair = i % 4 < 2 ? rows[row + i / 4].low : rows[row + i / 4].high;
      values.push_back(scale * __half2float(i % 2 == 0 ? pair.x : pair.y));
    }
  }
  return values;
}

}  // namespace

/// Inputs copied to the device, and the weights to run them through.
struct CudaNetwork::Query {
  Query(const NetworkInputs& inputs, const NetworkView& weights)
      : points(inputs.points),
        directions(inputs.directions),
        extra(inputs.extra),
        network(weights) {
    network.extra = extra.data();
    network.extra_stride = network.extra_inputs;
  }
  Samples samples() const {
    return {points.data(), directions.data(), static_cast<int>(points.size())};
  }

  Buffer<Vec3> points, directions;
  Buffer<float> extra;
  NetworkView network;
};

CudaNetwork::CudaNetwork(Queue& queue, const Model& model)
    : BackendNetwork(model.info.config, model.info.framing.extent),
      queue_(queue),
      weights_(queue, layout(), model) {}

Buffer<Half4> CudaNetwork::run(const Query& query, int layer, int quarters) {
  Buffer<Half4> rows(query.points.size() * quarters);
  with_shape(layout(), [&]<typename Shape>(Shape) {
    queue_.launch("network layer", layer_kernel<Shape>,
                  threads_for(query.points.size(), kFieldThreads), query.network, query.samples(),
                  LayerSink{layer, quarters, rows.data()});
  });
  return rows;
}

std::vector<float> CudaNetwork::evaluate(const NetworkInputs& inputs, int layer, WeightSet set) {
  if (inputs.points.empty()) return {};
  const int columns = layer_sizes()[layer];
  const int quarters = divide_up(columns, 4);
  const Query query(inputs, weights_.view(set));
  return download_rows(run(query, layer, quarters), quarters, columns, 1);
}

CudaNetwork::Backpropagated CudaNetwork::backpropagate(const NetworkInputs& inputs,
                                                       std::span<const RawSample> d_outputs) {
  if (inputs.points.empty()) return {};
  const std::size_t count = inputs.points.size();
  const bool with_color = !inputs.directions.empty();
  const Query query(inputs, weights_.view(WeightSet::kLatest));
  const Buffer<Half4> features = run(query, 0, feature_quarters(layout()));

  const Buffer<RawSample> gradients(d_outputs);
  const Buffer<TrainedPoint> points(count);
  const Buffer<TrainedOutput> outputs(count);
  const Buffer<int> size(1);
  const TrainedSamples trained{points.data(), outputs.data(), size.data(), static_cast<int>(count),
                               features.data()};
  queue_.launch("network gradients", teach_kernel, threads_for(count), query.samples(),
                gradients.data(), trained);

  const Buffer<Half4> d_features(features.size());
  const Buffer<Half4> d_views(with_color ? count * kViewQuarters : 0);
  const Buffer<Vec3> d_points(count);
  if (with_color) queue_.clear(d_views.data(), d_views.size());
  point_gradients(queue_, query.network.grid,
                  cuda::backward(queue_, weights_, query.network, trained,
                                 {d_features.data(), d_views.data()}, with_color),
                  d_points.data());

  Backpropagated result{
      d_points.download(),
      download_rows(d_views, kViewQuarters, layout().view_size(), 1 / kGradientScale)};
  for (Vec3& d_point : result.d_points) d_point = d_point / kGradientScale;
  return result;
}

}  // namespace hashlight::cuda
