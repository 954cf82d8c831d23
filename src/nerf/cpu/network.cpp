#include "nerf/cpu/network.h"

#include "nerf/cpu/encoding.h"

namespace hashlight::cpu {
namespace {

Outputs outputs_for(const NetworkInputs& inputs) {
  return inputs.directions.empty() ? Outputs::kDensity : Outputs::kAll;
}

/// Copies `width` rows of a block into the samples `range` of an [n × width] array.
void copy_out(const Row* rows, int width, IndexRange range, std::vector<float>& array) {
  float* to = &array[range.begin * width];
  for (int slot = 0; slot < range.size(); ++slot) {
    for (int row = 0; row < width; ++row) *to++ = rows[row][slot];
  }
}

}  // namespace

Network::Network(const Model& model, const Team& team)
    : BackendNetwork(model.info.config, model.info.framing.extent),
      team_(team),
      hdr_(model.info.hdr),
      extra_(model.info.extra),
      parameters_(model),
      evaluators_(team.size(), Evaluator(layout())) {}

std::vector<float> Network::evaluate(const NetworkInputs& inputs, int layer, WeightSet set) {
  const int width = layer_sizes()[layer];
  std::vector<float> values(inputs.points.size() * width);
  team_.share(inputs.points.size(), kBlockSize, [&](IndexRange range, int worker) {
    forward_block(evaluators_[worker], inputs, range, set);
    copy_out(evaluators_[worker].activations(layer), width, range, values);
  });
  return values;
}

Network::Backpropagated Network::backpropagate(const NetworkInputs& inputs,
                                               std::span<const RawSample> d_outputs) {
  const std::size_t count = inputs.points.size();
  const int view_size = layout().view_size();
  Backpropagated result{{}, std::vector<float>(inputs.directions.size() * view_size)};
  Evaluator& evaluator = evaluators_.front();
  for (std::size_t begin = 0; begin < count; begin += kBlockSize) {
    const IndexRange range{begin, lesser(begin + kBlockSize, count)};
    forward_block(evaluator, inputs, range, WeightSet::kLatest);
    evaluator.backward(parameters_.latest.data(), outputs_for(inputs),
                       d_outputs.subspan(begin, range.size()));
    if (!result.d_views.empty()) copy_out(evaluator.d_view(), view_size, range, result.d_views);
    const Row* d_features = evaluator.d_features().data();
    const Row3 d_points = point_gradients(evaluator.points, d_features);
    for (const GridLevel& level : layout().levels) {
      scatter(level, layout().features, parameters_.gradients.data() + layout().grid_offset,
              evaluator.points, d_features);
      d_features += layout().features;
    }
    for (int slot = 0; slot < range.size(); ++slot) result.d_points.push_back(d_points.at(slot));
  }
  evaluator.move_matrix_gradients(parameters_.gradients.data());
  return result;
}

void Network::forward_block(Evaluator& evaluator, const NetworkInputs& inputs, IndexRange range,
                            WeightSet set) const {
  evaluator.take(inputs, range.begin, range.size());
  evaluator.forward(parameters_.weights(set), outputs_for(inputs));
}

Row3 Network::point_gradients(const Row3& points, const Row* d_features) const {
  const int features = layout().features;
  const float* table = parameters_.latest.data() + layout().grid_offset;
  Row3 d_points;
  for (const GridLevel& level : layout().levels) {
    add_point_gradients(level, features, table, points, d_features, d_points);
    d_features += features;
  }
  return d_points;
}

}  // namespace hashlight::cpu
