#include "nerf/cuda/weights.cuh"

#include <algorithm>

namespace hashlight::cuda {
namespace {

void place_mlp(const std::vector<MatrixLayout>& mlp, MlpSlots slots,
               std::vector<MatrixPlace>& places) {
  for (const MatrixLayout& matrix : mlp) {
    const int slot = &matrix == &mlp.back() ? slots.depth : static_cast<int>(&matrix - mlp.data());
    const auto locate = [&](int row, int column, int tiles_across) {
      return std::pair(slots.start_of(slot) + row / kTileSide * tiles_across + column / kTileSide,
                       TilePlace::of_weight(row % kTileSide, column % kTileSide));
    };
    for (int i = 0; i < matrix.outputs * matrix.inputs; ++i) {
      const auto [tile, at] = locate(i / matrix.inputs, i % matrix.inputs, slots.inputs_of(slot));
      const auto [back_tile, back_at] =
          locate(i % matrix.inputs, i / matrix.inputs, slots.outputs_of(slot));
      places.push_back({tile * kTileValues + at.lane * 8 + at.value,
                        back_tile * kTileValues + back_at.lane * 8 + back_at.value,
                        tile * kTileValues + at.value * kWarp + at.lane});
    }
  }
}

template <typename From, typename To>
__global__ void convert_kernel(const From* from, To* to, int count) {
  if (const int i = thread_index(); i < count) to[i] = static_cast<float>(from[i]);
}

template <typename From, typename To>
void convert(Queue& queue, const Buffer<From>& from, Buffer<To>& to) {
  to.reserve(from.size());
  queue.launch("convert weights", convert_kernel<From, To>, threads_for(from.size()), from.data(),
               to.data(), static_cast<int>(from.size()));
}

template <typename T>
void fill_with_zeros(Queue& queue, Buffer<T>& buffer, std::size_t size) {
  buffer.reserve(size);
  queue.clear(buffer.data(), size);
}

__global__ void pack_kernel(MatrixArrays matrices) {
  if (const int i = thread_index(); i < matrices.count) matrices.pack(i, matrices.weights[i]);
}

__global__ void pack_average_kernel(MatrixArrays matrices, __half* packed) {
  const int i = thread_index();
  if (i < matrices.count) packed[matrices.places[i].forward] = matrices.average[i];
}

}  // namespace

Weights::Weights(Queue& queue, const NetworkLayout& layout, const Model& model)
    : queue_(queue), layout_(layout), hdr_(model.info.hdr), extra_(std::span(model.info.extra)) {
  with_shape(layout, [&]<typename Shape>(Shape) {
    std::vector<MatrixPlace> places;
    place_mlp(layout.density, Shape::Density::slots(), places);
    place_mlp(layout.color, Shape::Color::slots(), places);
    places_ = Buffer<MatrixPlace>(places);
    for (auto* tiles : {&forward_, &transposed_, &published_matrices_}) {
      fill_with_zeros(queue, *tiles, Shape::kWeightTiles * kWarp);
    }
    fill_with_zeros(queue, matrix_gradients_, Shape::kWeightTiles * kTileValues);
  });
  fill_with_zeros(queue, grid_gradients_, layout.grid_size());

  // The grid's average is the staging area of the other arrays, so it is written last.
  grid_average_.reserve(layout.grid_size());
  const auto upload = [&](std::span<const float> values, Buffer<float>& matrices, auto& grid) {
    matrices = Buffer<float>(values.first(layout.grid_offset));
    grid_average_.upload(values.subspan(layout.grid_offset));
    convert(queue, grid_average_, grid);
  };
  if (const auto& state = model.optimizer) {
    upload(state->first_moments, matrix_first_, grid_first_);
    upload(state->second_moments, matrix_second_, grid_second_);
    upload(state->weights, matrix_weights_, grid_weights_);
  }
  upload(model.weights, matrix_average_, published_grid_);
  if (!model.optimizer) {
    convert(queue, matrix_average_, matrix_weights_);
    convert(queue, grid_average_, grid_weights_);
    for (auto* moments : {&matrix_first_, &matrix_second_})
      fill_with_zeros(queue, *moments, layout.grid_offset);
    for (auto* moments : {&grid_first_, &grid_second_})
      fill_with_zeros(queue, *moments, layout.grid_size());
  }
  queue.launch("convert weights", pack_kernel, threads_for(layout.grid_offset), matrices());
}

NetworkView Weights::view(WeightSet set) {
  const bool averaged = set == WeightSet::kAveraged;
  if (averaged) publish_average();
  NetworkView network;
  network.grid.table = (averaged ? published_grid_ : grid_weights_).data();
  network.grid.features = layout_.features;
  network.grid.level_count = static_cast<int>(layout_.levels.size());
  std::fill_n(network.grid.levels, kMaxGridLevels, layout_.levels.front());
  std::copy(layout_.levels.begin(), layout_.levels.end(), network.grid.levels);
  network.matrices = (averaged ? published_matrices_ : forward_).data();
  network.density_depth = static_cast<int>(layout_.density.size()) - 1;
  network.color_depth = static_cast<int>(layout_.color.size()) - 1;
  network.hdr = hdr_;
  network.extra = extra_.data();
  network.extra_inputs = layout_.extra_inputs;
  return network;
}

MatrixArrays Weights::matrices() const {
  return {static_cast<int>(layout_.grid_offset),
          places_.data(),
          matrix_weights_.data(),
          matrix_first_.data(),
          matrix_second_.data(),
          matrix_average_.data(),
          matrix_gradients_.data(),
          forward_.data(),
          transposed_.data()};
}

GridArrays Weights::grid() const {
  return {static_cast<int>(layout_.grid_size()),
          layout_.features,
          grid_weights_.data(),
          grid_gradients_.data(),
          grid_first_.data(),
          grid_second_.data(),
          grid_average_.data()};
}

void Weights::publish_average() {
  if (!average_changed_) return;
  average_changed_ = false;
  convert(queue_, grid_average_, published_grid_);
  queue_.launch("convert weights", pack_average_kernel, threads_for(layout_.grid_offset),
                matrices(), reinterpret_cast<__half*>(published_matrices_.data()));
}

void Weights::read(Model& model) {
  Buffer<float> staging;
  const auto download = [&](const Buffer<float>& matrices, const auto& grid) {
    std::vector<float> values(layout_.size);
    convert(queue_, grid, staging);
    matrices.download(std::span(values).first(layout_.grid_offset));
    staging.download(std::span(values).subspan(layout_.grid_offset));
    return values;
  };
  publish_average();
  model.weights = download(matrix_average_, published_grid_);
  if (auto& state = model.optimizer) {
    state->weights = download(matrix_weights_, grid_weights_);
    state->first_moments = download(matrix_first_, grid_first_);
    state->second_moments = download(matrix_second_, grid_second_);
  }
}

std::vector<float> Weights::read_gradients() {
  std::vector<float> gradients;
  const std::vector<float> packed = matrix_gradients_.download();
  for (const MatrixPlace& place : places_.download()) gradients.push_back(packed[place.gradient]);
  for (const __half value : grid_gradients_.download()) gradients.push_back(value);
  for (float& gradient : gradients) gradient /= kGradientScale;
  return gradients;
}

}  // namespace hashlight::cuda
