#include "nerf/cuda/occupancy.cuh"
#include "nerf/model/initial_occupancy.h"

namespace hashlight::cuda {
namespace {

// A cascade's cells fill whole blocks, so kernels with a thread for each cell need no bounds check.
constexpr int kThreads = 512;
constexpr int kSumBlocks = 256;

struct Cells {
  OccupancyShape shape;
  float* thickness;
  Occupancy::Counters* counters;
};

/// A thread has one cell of a block. In each round it first judges one photo for the whole block.
__global__ void __launch_bounds__(CellBlock::kCells) reset_kernel(Cells cells, TrainingSet set) {
  __shared__ int concerned[CellBlock::kCells], count;
  const CellBlock block = CellBlock::at(cells.shape, blockIdx.x);
  InitialCell cell = InitialCell::at(cells.shape, block.cell(threadIdx.x));
  for (int first = 0; first < set.photo_count && __syncthreads_or(cell.awaits_clearing());
       first += CellBlock::kCells) {
    if (threadIdx.x == 0) count = 0;
    const bool sight_matters = __syncthreads_or(cell.awaits_sight());
    const int photo = first + threadIdx.x;
    if (photo < set.photo_count && block.concerns(set.photos[photo], sight_matters)) {
      concerned[atomicAdd(&count, 1)] = photo;
    }
    __syncthreads();
    for (int i = 0; i < count; ++i) cell.look(set.photos[concerned[i]]);
  }
  cells.thickness[cells.shape.index(block.cell(threadIdx.x))] = cell.thickness();
}

__global__ void choose_kernel(Cells cells, const Clearance* clearance, OccupancyRefresh refresh,
                              int* probes) {
  const int cell = thread_index();
  const bool probed = refresh.probes(cells.shape, cell, cells.thickness[cell], clearance[cell]);
  const int place = block_append(&cells.counters->probes, probed);
  if (probed) probes[place] = cell;
}

template <typename Shape>
__global__ void __launch_bounds__(kFieldThreads, kFieldBlocks<Shape>)
    probe_kernel(const __grid_constant__ NetworkView network, Cells cells, OccupancyRefresh refresh,
                 const int* probes) {
  const Field<Shape> field(network);
  const int count = cells.counters->probes;
  for (int i = thread_index(); i - lane_index() < count; i += gridDim.x * kFieldThreads) {
    const int cell = probes[lesser(i, count - 1)];
    const float log_density =
        field.log_density(field.encode(refresh.probe_point(cells.shape, cell)));
    if (i < count)
      cells.thickness[cell] = refresh.updated(cells.thickness[cell], activate_density(log_density));
  }
}

__global__ void sum_kernel(Cells cells) {
  float sum = 0;
  for (int i = thread_index(); i < cells.shape.cascade_cells(); i += kSumBlocks * kThreads) {
    sum += greater(cells.thickness[i], 0.0F);
  }
  block_add(&cells.counters->thickness, sum);
}

__global__ void mark_kernel(Cells cells, int cascade, float configured, Clearance* marks) {
  const int cell = cascade * cells.shape.cascade_cells() + thread_index();
  const float mean = cells.counters->thickness / static_cast<float>(cells.shape.cascade_cells());
  marks[cell] = mark_cell(cells.shape, cell, cells.thickness[cell],
                          occupancy_threshold(configured, mean), marks);
}

__global__ void spread_kernel(OccupancyShape shape, int axis, const Clearance* before,
                              Clearance* after) {
  after[thread_index()] = spread_clearance(shape, thread_index(), axis, before);
}

}  // namespace

Occupancy::Occupancy(Queue& queue, const Model& model)
    : queue_(queue),
      shape_(OccupancyShape::of(model.info.config, model.info.framing.extent)),
      threshold_(model.info.config.marching.occupancy_threshold),
      thickness_(shape_.cells()),
      clearance_(shape_.cells()),
      scratch_(shape_.cells()),
      probes_(shape_.cells()) {
  write(model.occupancy);
}

void Occupancy::reset(const TrainingSet& set) {
  queue_.launch("occupancy reset", reset_kernel, threads_for(shape_.cells(), CellBlock::kCells),
                Cells{shape_, thickness_.data(), counters_.data()}, set);
  trained_ = true;
  derive_clearance();
}

void Occupancy::refresh(Weights& weights, const OccupancyRefresh& refresh) {
  const Cells cells{shape_, thickness_.data(), counters_.data()};
  queue_.clear(&cells.counters->probes);
  queue_.launch("occupancy probe", choose_kernel, threads_for(shape_.cells(), kThreads), cells,
                clearance_.data(), refresh, probes_.data());
  with_shape(weights.layout(), [&]<typename Shape>(Shape) {
    queue_.launch("occupancy probe", probe_kernel<Shape>,
                  filling_gpu(probe_kernel<Shape>, kFieldThreads), weights.view(WeightSet::kLatest),
                  cells, refresh, probes_.data());
  });
  derive_clearance();
}

std::vector<float> Occupancy::read() const {
  return trained_ ? thickness_.download() : std::vector<float>{};
}

void Occupancy::write(std::span<const float> thickness) {
  if (thickness.empty()) queue_.clear(thickness_.data(), thickness_.size());
  thickness_.upload(thickness);
  trained_ = !thickness.empty();
  derive_clearance();
}

void Occupancy::derive_clearance() {
  const char* const name = "occupancy clearance";
  const Cells cells{shape_, thickness_.data(), counters_.data()};
  queue_.clear(&cells.counters->thickness);
  queue_.launch(name, sum_kernel, {kSumBlocks, kThreads}, cells);
  for (int cascade = 0; cascade < shape_.cascades; ++cascade) {
    queue_.launch(name, mark_kernel, threads_for(shape_.cascade_cells(), kThreads), cells, cascade,
                  threshold_, scratch_.data());
  }
  const LaunchSize all = threads_for(shape_.cells(), kThreads);
  queue_.launch(name, spread_kernel, all, shape_, 0, scratch_.data(), clearance_.data());
  queue_.launch(name, spread_kernel, all, shape_, 1, clearance_.data(), scratch_.data());
  queue_.launch(name, spread_kernel, all, shape_, 2, scratch_.data(), clearance_.data());
}

}  // namespace hashlight::cuda
