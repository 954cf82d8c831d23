#include "nerf/cuda/weights.cuh"

#include <algorithm>

#include "device/parallel.h"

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
void convert(Queue& queue, const From* from, To* to, std::size_t count) {
  queue.launch("convert weights", convert_kernel<From, To>, threads_for(count), from, to,
               static_cast<int>(count));
}

template <typename... T>
void reserve_all(std::size_t size, Buffer<T>&... buffers) {
  (buffers.reserve(size), ...);
}

template <typename... T>
void clear_all(Queue& queue, Buffer<T>&... buffers) {
  (queue.clear(buffers.data(), buffers.size()), ...);
}

/// Calls `copy(first, count)` for pieces of `size` values that each fit `staging`.
template <typename Copy>
void in_pieces(std::size_t size, const Buffer<float>& staging, const Copy& copy) {
  for (std::size_t first = 0; first < size; first += staging.size()) {
    copy(first, std::min(staging.size(), size - first));
  }
}

/// Repeats the `used` values from `first` on, until there are `count`.
__global__ void replicate_kernel(GridArrays grid, int first, int used, int count) {
  const int to = first + used + thread_index();
  if (to >= first + count) return;
  const int from = first + (thread_index() & (used - 1));
  grid.weights[to] = grid.weights[from];
  grid.first_moments[to] = grid.first_moments[from];
  grid.second_moments[to] = grid.second_moments[from];
  grid.average[to] = grid.average[from];
}

__global__ void pack_kernel(MatrixArrays matrices) {
  if (const int i = thread_index(); i < matrices.count) matrices.pack(i, matrices.weights[i]);
}

__global__ void pack_average_kernel(MatrixArrays matrices, __half* packed) {
  const int i = thread_index();
  if (i < matrices.count) packed[matrices.places[i].forward] = matrices.average[i];
}

}  // namespace

std::vector<MatrixPlace> matrix_places(const NetworkLayout& layout) {
  std::vector<MatrixPlace> places;
  with_shape(layout, [&]<typename Shape>(Shape) {
    place_mlp(layout.density, Shape::Density::slots(), places);
    place_mlp(layout.color, Shape::Color::slots(), places);
  });
  return places;
}

void pack_matrices(Queue& queue, const MatrixArrays& matrices) {
  queue.launch("convert weights", pack_kernel, threads_for(matrices.count), matrices);
}

Weights::Weights(Queue& queue, const NetworkLayout& layout, const Model& model)
    : queue_(queue), layout_(layout), hdr_(model.info.hdr), extra_(std::span(model.info.extra)) {
  places_ = Buffer<MatrixPlace>(matrix_places(layout));
  with_shape(layout, [&]<typename Shape>(Shape) {
    reserve_all(Shape::kWeightTiles * kWarp, forward_, transposed_, published_matrices_);
    matrix_gradients_.reserve(Shape::kWeightTiles * kTileValues);
  });
  reserve_all(layout.grid_offset, matrix_weights_, matrix_first_, matrix_second_, matrix_average_);
  reserve_all(layout.grid_size(), grid_weights_, grid_gradients_, published_grid_, grid_first_,
              grid_second_, grid_average_);
  clear_all(queue, forward_, transposed_, published_matrices_);
  write(model);
}

void Weights::write(const Model& model) {
  const auto upload = [&](std::span<const float> values, Buffer<float>& matrices, auto& grid) {
    matrices.upload(values.first(layout_.grid_offset));
    in_pieces(grid.size(), staging_, [&](std::size_t first, std::size_t count) {
      staging_.upload(values.subspan(layout_.grid_offset + first, count));
      convert(queue_, staging_.data(), grid.data() + first, count);
    });
  };
  upload(model.weights, matrix_average_, grid_average_);
  if (const auto& state = model.optimizer) {
    upload(state->weights, matrix_weights_, grid_weights_);
    upload(state->first_moments, matrix_first_, grid_first_);
    upload(state->second_moments, matrix_second_, grid_second_);
  } else {
    convert(queue_, matrix_average_.data(), matrix_weights_.data(), layout_.grid_offset);
    convert(queue_, grid_average_.data(), grid_weights_.data(), layout_.grid_size());
    clear_all(queue_, matrix_first_, matrix_second_, grid_first_, grid_second_);
  }
  clear_all(queue_, matrix_gradients_, grid_gradients_);
  pack_matrices(queue_, matrices());
  average_changed_ = true;
  used_entries_ = UINT32_MAX;
}

void Weights::fold(int log2_size) {
  if (1U << log2_size > used_entries_) replicate();
  used_entries_ = 1U << log2_size;
}

GridLevel Weights::folded(GridLevel level) const {
  if (level.hashed) level.size = std::min(level.size, used_entries_);
  return level;
}

void Weights::replicate() {
  const auto values = [&](std::uint32_t entries) {
    return static_cast<int>(entries) * layout_.features;
  };
  for (const GridLevel& level : layout_.levels) {
    const std::uint32_t used = folded(level).size;
    if (used == level.size) continue;
    queue_.launch("unfold grid", replicate_kernel, threads_for(values(level.size - used)), grid(),
                  values(level.offset), values(used), values(level.size));
    average_changed_ = true;
  }
}

NetworkView Weights::view(WeightSet set) {
  const bool averaged = set == WeightSet::kAveraged;
  if (averaged) publish_average();
  NetworkView network;
  network.grid.table = (averaged ? published_grid_ : grid_weights_).data();
  network.grid.features = layout_.features;
  network.grid.level_count = static_cast<int>(layout_.levels.size());
  std::fill_n(network.grid.levels, kMaxGridLevels, layout_.levels.front());
  std::ranges::transform(layout_.levels, network.grid.levels,
                         [&](GridLevel level) { return folded(level); });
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
  return {layout_.features,   grid_weights_.data(), grid_gradients_.data(),
          grid_first_.data(), grid_second_.data(),  grid_average_.data()};
}

void Weights::publish_average() {
  if (!average_changed_) return;
  average_changed_ = false;
  convert(queue_, grid_average_.data(), published_grid_.data(), layout_.grid_size());
  queue_.launch("convert weights", pack_average_kernel, threads_for(layout_.grid_offset),
                matrices(), reinterpret_cast<__half*>(published_matrices_.data()));
}

void Weights::read(Model& model) {
  const auto download = [&](const Buffer<float>& matrices, const auto& grid) {
    std::vector<float> values = large_vector<float>(layout_.size);
    matrices.download(std::span(values).first(layout_.grid_offset));
    in_pieces(grid.size(), staging_, [&](std::size_t first, std::size_t count) {
      convert(queue_, grid.data() + first, staging_.data(), count);
      staging_.download(std::span(values).subspan(layout_.grid_offset + first, count));
    });
    return values;
  };
  replicate();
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
