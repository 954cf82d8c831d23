#include "extract/density_field.h"

#include "core/stage.h"
#include "device/parallel.h"

namespace hashlight {
namespace {

/// Samples along the region at first. What is thinner than one of their steps may be missed.
constexpr int kCoarsest = 256;
/// Stands for the logarithm of no density at all.
constexpr float kFarOutside = 8;

/// The blocks that hold `content` and a sample of margin, when samples are `step` cells apart.
Lattice blocks_of_content(std::span<const Ball> content, const Region& region, int step,
                          BackendChoice backend) {
  const auto block_of = [&](Vec3 point) {
    const auto along = [&](float v, int size) {
      const float near_region = clamp(v, -1.0F, static_cast<float>(size + step));
      return static_cast<int>(std::floor(near_region / (step * SparseField::kSide)));
    };
    return Vec3i{along(point.x, region.size.x), along(point.y, region.size.y),
                 along(point.z, region.size.z)};
  };
  const auto blocks = parallel_collect<Voxel>(content.size(), 4096, [&](std::size_t i, auto& list) {
    const float reach = content[i].radius + static_cast<float>(step);
    const Vec3i low = block_of(content[i].center - reach);
    const Kernel box{block_of(content[i].center + reach) - low + 1};
    for (int j = 0; j < box.volume(); ++j) list.push_back({0, low + box.offset(j)});
  });
  return Lattice(blocks, backend);
}

/// The blocks of the next finer level that touch a change of sign. Each covers 2×2×2 of the cells
/// between this level's samples.
Lattice finer_blocks(const SparseField& field, BackendChoice backend) {
  constexpr Kernel kChildren = Kernel::cube(2);
  constexpr Kernel kChildSamples = Kernel::cube(3);
  const auto crossed =
      parallel_collect<Voxel>(field.values.size(), 256, [&](std::size_t row, auto& list) {
        const Surroundings around(field, row);
        for (int child = 0; child < kChildren.volume(); ++child) {
          bool inside = false;
          bool outside = false;
          for (int i = 0; i < kChildSamples.volume(); ++i) {
            const float value = around[kChildren.offset(child) * 2 + kChildSamples.offset(i)];
            inside |= value < 0;
            outside |= value >= 0;
          }
          const Vec3i at = field.blocks.voxels()[row].at * 2 + kChildren.offset(child);
          if (inside && outside) list.push_back({0, at});
        }
      });
  return Lattice(crossed, backend).transposed(kTouching);
}

}  // namespace

SparseField sample_density(const Densities& densities, std::span<const Ball> content,
                           const Region& region, float log_threshold, BackendChoice backend,
                           const OnProgress& progress) {
  constexpr std::size_t kRowsAtOnce = 1 << 15;
  constexpr std::size_t kBlockSize = SparseField::kBlockSize;
  int step = 1;
  while (max_component(region.size.as<float>()) > kCoarsest * step) step *= 2;

  SparseField field(blocks_of_content(content, region, step, backend));
  std::vector<Vec3d> points;
  for (;; step /= 2) {
    const Stage stage(progress, step == 1 ? "sampling density" : "finding the surface");
    const std::size_t rows = field.values.size();
    for (std::size_t first = 0; first < rows; first += kRowsAtOnce) {
      stage.reach(first, rows);
      const auto place = [&](std::size_t i) {
        const Vec3i within = SparseField::kSamples.offset(static_cast<int>(i % kBlockSize));
        return ((field.corner(first + i / kBlockSize) + within) * step).as<float>();
      };
      points.resize(lesser(kRowsAtOnce, rows - first) * kBlockSize);
      parallel_for(points.size(), 1 << 14,
                   [&](std::size_t i) { points[i] = region.to_dataset(place(i)); });
      const std::vector<float> found = densities(points);
      parallel_for(points.size(), 1 << 14, [&](std::size_t i) {
        const float density = region.contains(place(i)) ? found[i] : 0;
        field.values[first + i / kBlockSize][i % kBlockSize] =
            lesser(kFarOutside, log_threshold - std::log(density));
      });
    }
    if (step == 1) return field;
    field = SparseField(finer_blocks(field, backend));
  }
}

}  // namespace hashlight
