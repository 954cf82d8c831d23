#include "hashlight/lattice.h"

#include <bit>

#include "core/fail.h"
#include "core/host_memory.h"
#include "device/choose.h"
#include "device/parallel.h"
#include "extract/lattice/executor.h"
#include "math/scalar.h"

namespace hashlight {
namespace {

constexpr Vec3l kLowest{INT_MIN, INT_MIN, INT_MIN};
constexpr Vec3l kHighest{INT_MAX, INT_MAX, INT_MAX};

const LatticeExecutor& executor_for(BackendChoice backend) {
  [[maybe_unused]] const bool cuda = choose_backend(backend).cuda;
#ifdef HASHLIGHT_WITH_CUDA
  if (cuda) return cuda_lattice_executor();
#endif
  return cpu_lattice_executor();
}

void check_operation(const Kernel& kernel, std::size_t voxels) {
  const auto least = [](Vec3i v) { return lesser(v.x, lesser(v.y, v.z)); };
  if (least(kernel.size) < 1 || least(kernel.stride) < 1 || least(kernel.dilation) < 1 ||
      least(kernel.padding) < 0) {
    fail("lattice: a kernel's size, stride and dilation must be 1 or more, its padding 0 or more");
  }
  const Vec3d size = kernel.size.as<double>();
  if (size.x * size.y * size.z * greater(static_cast<double>(voxels), 1.0) > INT_MAX) {
    fail("lattice: {} voxels are too many for a kernel of {}x{}x{}; lower the resolution", voxels,
         kernel.size.x, kernel.size.y, kernel.size.z);
  }
}

/// Linux grants memory that it lacks, and kills the process that touches it.
void check_lattice_room(std::size_t bytes) {
  constexpr std::size_t kWorthAsking = 1 << 28;
  if (const auto room = bytes > kWorthAsking ? available_memory() : std::nullopt;
      room && bytes > *room) {
    fail("lattice: the result needs {} MiB of memory, and {} are free; use a smaller kernel",
         bytes >> 20, *room >> 20);
  }
}

[[noreturn]] void fail_beyond_32_bits() {
  fail("lattice: a coordinate needs more than 32 bits; move the voxels nearer to the origin");
}

VoxelTable table_of(const std::vector<Voxel>& voxels, const std::vector<int>& slots) {
  return {voxels.data(), slots.data(), static_cast<std::uint32_t>(slots.size() - 1)};
}

/// The last coordinate of a dense convolution's output; negative if that is empty.
Vec3l last_output(const Kernel& kernel, Vec3i input_extent) {
  const auto along = [&](int Vec3i::*axis) {
    const std::int64_t room = input_extent.*axis + std::int64_t{2} * kernel.padding.*axis -
                              std::int64_t{kernel.dilation.*axis} * (kernel.size.*axis - 1) - 1;
    return room < 0 ? -1 : room / kernel.stride.*axis;
  };
  return {along(&Vec3i::x), along(&Vec3i::y), along(&Vec3i::z)};
}

Vec3l lesser_each(Vec3l a, Vec3l b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

}  // namespace

Lattice::Lattice(std::span<const Voxel> voxels, BackendChoice backend)
    : executor_(&executor_for(backend)) {
  check_operation({}, voxels.size());
  // The default kernel links each voxel to itself.
  voxels_ = executor_->support({{}, kLowest, kHighest, voxels.data()}, voxels.size());
  index();
}

Lattice::Lattice(const LatticeExecutor& executor, std::vector<Voxel> ascending)
    : executor_(&executor), voxels_(std::move(ascending)) {
  index();
}

Lattice Lattice::from_coordinates(std::span<const std::array<std::int64_t, 4>> coordinates,
                                  BackendChoice backend) {
  std::vector<Voxel> voxels;
  for (const auto& [batch, x, y, z] : coordinates) {
    const Vec3l at{x, y, z};
    if (!fits_32_bits(batch) || !fits_32_bits(at)) fail_beyond_32_bits();
    voxels.push_back({static_cast<int>(batch), at.as<int>()});
  }
  return Lattice(voxels, backend);
}

void Lattice::index() {
  slots_.assign(std::bit_ceil(2 * size() + 1), -1);
  const VoxelTable table = table_of(voxels_, slots_);
  for (std::size_t row = 0; row < size(); ++row) {
    slots_[table.slot_of(voxels_[row])] = static_cast<int>(row);
  }
}

int Lattice::find(const Voxel& voxel) const { return table_of(voxels_, slots_).find(voxel); }

Lattice Lattice::pooled(const Kernel& kernel, std::optional<Vec3i> input_extent) const {
  check_operation(kernel, size());
  const Links links{kernel, true};
  const Vec3l last = input_extent ? last_output(kernel, *input_extent) : kHighest * 2;
  for (const Voxel& voxel : voxels_) {
    if (!fits_32_bits(lesser_each(links.follow(voxel.at, 0).at, last))) fail_beyond_32_bits();
  }
  return {*executor_,
          executor_->support({links, {}, lesser_each(last, kHighest), voxels_.data()}, size())};
}

Lattice Lattice::transposed(const Kernel& kernel) const {
  check_operation(kernel, size());
  // Merging needs the result twice. One voxel alone gives as many as the kernel has offsets.
  if (size() > 0) check_lattice_room(2 * sizeof(Voxel) * kernel.volume());
  const Links links{kernel};
  for (const Voxel& voxel : voxels_) {
    for (const int extreme : {0, kernel.volume() - 1}) {
      if (!fits_32_bits(links.follow(voxel.at, extreme).at)) fail_beyond_32_bits();
    }
  }
  return {*executor_, executor_->support({links, kLowest, kHighest, voxels_.data()}, size())};
}

NeighborMap Lattice::neighbors(std::span<const Voxel> targets, const Kernel& kernel,
                               Convolution convolution) const {
  check_operation(kernel, targets.size());
  check_lattice_room(targets.size() * kernel.volume() * sizeof(int));
  const NeighborRule rule{
      {kernel, convolution == Convolution::kTransposed}, table_of(voxels_, slots_), targets.data()};
  NeighborMap map{kernel.volume(), large_vector<int>(targets.size() * kernel.volume())};
  executor_->neighbors(rule, size(), map.rows);
  return map;
}

PairLists Lattice::pair_lists(const NeighborMap& map) const {
  if (map.offsets < 1 || map.rows.size() % map.offsets != 0 || map.rows.size() > INT_MAX) {
    fail("lattice: {} rows are no neighbour map of {} offsets; give each target a row an offset",
         map.rows.size(), map.offsets);
  }
  check_lattice_room(map.offsets * sizeof(std::vector<RowPair>));
  return executor_->pair_lists(map);
}

}  // namespace hashlight
