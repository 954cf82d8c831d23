#include "nerf/cpu/occupancy.h"

#include <algorithm>
#include <array>

#include "nerf/model/initial_occupancy.h"

namespace hashlight::cpu {
namespace {

constexpr int kCellChunk = 1 << 14;  ///< Cells that a worker takes at a time.

void reset_block(OccupancyShape shape, const CellBlock& block,
                 std::span<const TrainingPhoto> photos, std::span<float> thickness) {
  std::array<InitialCell, CellBlock::kCells> cells;
  for (int i = 0; i < CellBlock::kCells; ++i) cells[i] = InitialCell::at(shape, block.cell(i));
  bool sight_matters = true;
  for (const TrainingPhoto& photo : photos) {
    if (!block.concerns(photo, sight_matters)) continue;
    for (InitialCell& cell : cells) cell.look(photo);
    if (std::ranges::none_of(cells, &InitialCell::awaits_clearing)) break;
    sight_matters = std::ranges::any_of(cells, &InitialCell::awaits_sight);
  }
  for (int i = 0; i < CellBlock::kCells; ++i) {
    thickness[shape.index(block.cell(i))] = cells[i].thickness();
  }
}

}  // namespace

Occupancy::Occupancy(const Model& model, const Team& team)
    : team_(team),
      shape_(OccupancyShape::of(model.info.config, model.info.framing.extent)),
      threshold_(model.info.config.marching.occupancy_threshold),
      clearance_(shape_.cells()),
      spread_(shape_.cells()) {
  write(model.occupancy);
}

template <typename Visit>
void Occupancy::for_cells(int first, int count, const Visit& visit) const {
  team_.share(count, kCellChunk, [&](IndexRange range, int /*worker*/) {
    // A copy is known not to change when `visit` writes bytes, so what it holds stays in registers.
    const Visit own = visit;
    const int begin = first + static_cast<int>(range.begin);
    for (int index = begin; index < begin + range.size(); ++index) own(index);
  });
}

void Occupancy::reset(std::span<const TrainingPhoto> photos) {
  thickness_.resize(shape_.cells());
  team_.share(CellBlock::count(shape_), 1, [&](IndexRange block, int /*worker*/) {
    reset_block(shape_, CellBlock::at(shape_, static_cast<int>(block.begin)), photos, thickness_);
  });
  derive_clearance();
}

void Occupancy::write(std::span<const float> thickness) {
  thickness_.assign(thickness.begin(), thickness.end());
  if (thickness_.empty()) {
    std::ranges::fill(clearance_, kMaxClearance);
  } else {
    derive_clearance();
  }
}

void Occupancy::refresh(const OccupancyRefresh& refresh, Network& network) {
  if (thickness_.empty()) return;
  team_.share(thickness_.size(), kCellChunk, [&](IndexRange cells, int worker) {
    probe(refresh, cells, network.evaluator(worker), network.parameters().latest.data());
  });
  derive_clearance();
}

void Occupancy::probe(const OccupancyRefresh& refresh, IndexRange cells, Evaluator& evaluator,
                      const float* weights) {
  const auto end = static_cast<int>(cells.end);
  for (auto index = static_cast<int>(cells.begin); index < end;) {
    int probed[kBlockSize];
    int count = 0;
    for (; index < end && count < kBlockSize; ++index) {
      if (!refresh.probes(shape_, index, thickness_[index], clearance_[index])) continue;
      evaluator.points.set(count, refresh.probe_point(shape_, index));
      probed[count++] = index;
    }
    evaluator.forward(weights, Outputs::kDensity);
    for (int slot = 0; slot < count; ++slot) {
      float& thickness = thickness_[probed[slot]];
      thickness = refresh.updated(thickness, activate_density(evaluator.log_density(slot)));
    }
  }
}

void Occupancy::derive_clearance() {
  const OccupancyShape shape = shape_;
  const int cells = shape.cascade_cells();
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int index = 0; index < cells; ++index) sum += greater(thickness_[index], 0.0F);
  const float threshold = occupancy_threshold(threshold_, static_cast<float>(sum / cells));

  for (int cascade = 0; cascade < shape.cascades; ++cascade) {
    for_cells(cascade * cells, cells,
              [=, thickness = thickness_.data(), marks = clearance_.data()](int index) {
                marks[index] = mark_cell(shape, index, thickness[index], threshold, marks);
              });
  }
  for (int axis = 0; axis < 3; ++axis) {
    for_cells(0, shape.cells(), [=, before = clearance_.data(), after = spread_.data()](int index) {
      after[index] = spread_clearance(shape, index, axis, before);
    });
    clearance_.swap(spread_);
  }
}

}  // namespace hashlight::cpu
