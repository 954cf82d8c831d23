#include "hashlight/lattice.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "extract/lattice/rules.h"
#include "math/random.h"
#include "support/cuda.h"
#include "support/errors.h"

namespace hashlight {
namespace {

using testing::fails_with;

Vec3i random_between(Random& random, int low, int high) {
  const auto one = [&] { return low + static_cast<int>(random.below(high - low + 1)); };
  return {one(), one(), one()};
}

Kernel random_kernel(Random& random) {
  return {random_between(random, 1, 3), random_between(random, 1, 3), random_between(random, 0, 2),
          random_between(random, 1, 2)};
}

std::vector<Voxel> random_voxels(Random& random, std::size_t count, int low, int high) {
  std::vector<Voxel> voxels(count);
  for (Voxel& voxel : voxels) {
    voxel = {static_cast<int>(random.below(2)), random_between(random, low, high)};
  }
  return voxels;
}

std::vector<Voxel> listed(const Lattice& lattice) {
  return {lattice.voxels().begin(), lattice.voxels().end()};
}

/// Every voxel of two batches of a cube, ascending.
std::vector<Voxel> dense_cube(int low, int high) {
  std::vector<Voxel> voxels;
  for (int batch = 0; batch < 2; ++batch) {
    for (int x = low; x <= high; ++x) {
      for (int y = low; y <= high; ++y) {
        for (int z = low; z <= high; ++z) voxels.push_back({batch, {x, y, z}});
      }
    }
  }
  return voxels;
}

/// y·s + o·d − p for each offset, in order.
std::vector<Voxel> window(const Voxel& y, const Kernel& k) {
  std::vector<Voxel> voxels;
  for (Vec3i o; o.x < k.size.x; ++o.x) {
    for (o.y = 0; o.y < k.size.y; ++o.y) {
      for (o.z = 0; o.z < k.size.z; ++o.z) {
        voxels.push_back({y.batch, y.at * k.stride + o * k.dilation - k.padding});
      }
    }
  }
  return voxels;
}

/// A random set, and the row of each of its voxels, found without the lattice.
class RandomLattice : public ::testing::TestWithParam<int> {
 protected:
  static constexpr int kLow = -2, kExtent = 6;

  RandomLattice() {
    for (const Voxel& voxel : given) rows[voxel] = 0;
    int next = 0;
    for (auto& [voxel, row] : rows) row = next++;
  }

  int row_of(const Voxel& voxel) const { return rows.contains(voxel) ? rows.at(voxel) : -1; }

  void check_pooled() const {
    const auto outputs = [&](int Vec3i::*axis) {
      const int n = extent.*axis + 2 * kernel.padding.*axis -
                    kernel.dilation.*axis * (kernel.size.*axis - 1) - 1;
      return std::floor(1.0 * n / kernel.stride.*axis) + 1;
    };
    std::vector<Voxel> all;
    std::vector<Voxel> limited;
    for (const Voxel& y : dense_cube(0, kExtent + 3)) {
      const auto is_input = [&](const Voxel& x) { return row_of(x) >= 0; };
      if (std::ranges::none_of(window(y, kernel), is_input)) continue;
      all.push_back(y);
      if (y.at.x < outputs(&Vec3i::x) && y.at.y < outputs(&Vec3i::y) &&
          y.at.z < outputs(&Vec3i::z)) {
        limited.push_back(y);
      }
    }
    EXPECT_EQ(listed(lattice.pooled(kernel)), all);
    EXPECT_EQ(listed(lattice.pooled(kernel, extent)), limited);
  }

  void check_transposed() const {
    std::set<Voxel> all;
    for (const Voxel& x : given) {
      for (const Voxel& y : window(x, kernel)) all.insert(y);
    }
    EXPECT_EQ(listed(lattice.transposed(kernel)), std::vector(all.begin(), all.end()));
  }

  void check_neighbors(Convolution convolution) const {
    const std::vector<Voxel> targets = dense_cube(kLow - 1, kExtent);
    const std::size_t volume = kernel.volume();
    std::vector<int> expected(targets.size() * volume, -1);
    const bool forward = convolution == Convolution::kForward;
    for (std::size_t target = 0; forward && target < targets.size(); ++target) {
      std::ranges::transform(window(targets[target], kernel), &expected[target * volume],
                             [&](const Voxel& x) { return row_of(x); });
    }
    for (const auto& [x, row] : rows) {
      const std::vector<Voxel> reached = window(x, kernel);
      for (std::size_t offset = 0; !forward && offset < volume; ++offset) {
        const auto [at, end] = std::equal_range(targets.begin(), targets.end(), reached[offset]);
        if (at != end) expected[(at - targets.begin()) * volume + offset] = row;
      }
    }
    const NeighborMap map = lattice.neighbors(targets, kernel, convolution);
    ASSERT_EQ(map.rows, expected);
    check_pairs(map, targets.size());
  }

  void check_pairs(const NeighborMap& map, std::size_t targets) const {
    PairLists expected{std::vector<int>(kernel.volume())};
    for (int offset = 0; offset < kernel.volume(); ++offset) {
      for (std::size_t target = 0; target < targets; ++target) {
        if (map.of(target)[offset] < 0) continue;
        expected.pairs.push_back({map.of(target)[offset], static_cast<int>(target)});
        ++expected.counts[offset];
      }
    }
    const PairLists lists = lattice.pair_lists(map);
    EXPECT_EQ(lists.counts, expected.counts);
    EXPECT_EQ(lists.pairs, expected.pairs);
  }

  Random random{7, static_cast<std::uint32_t>(GetParam())};
  Kernel kernel = random_kernel(random);
  Vec3i extent = random_between(random, 1, kExtent);
  std::vector<Voxel> given = random_voxels(random, random.below(300), kLow, kExtent - 1);
  Lattice lattice{given};
  std::map<Voxel, int> rows;
};

TEST_P(RandomLattice, EqualsTheDenseReference) {
  EXPECT_EQ(lattice.size(), rows.size());
  for (const Voxel& voxel : dense_cube(kLow - 1, kExtent)) {
    ASSERT_EQ(lattice.find(voxel), row_of(voxel));
  }
  check_pooled();
  check_transposed();
  check_neighbors(Convolution::kForward);
  check_neighbors(Convolution::kTransposed);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomLattice, ::testing::Range(0, 40));

TEST(Lattice, JoinsTheWorkOfManyTasks) {
  Random random(3, 0);
  const std::vector<Voxel> given = random_voxels(random, 150'000, -20, 20);
  const std::set<Voxel> expected(given.begin(), given.end());
  EXPECT_EQ(listed(Lattice(given)), std::vector(expected.begin(), expected.end()));
}

TEST(Lattice, EmptySetsWork) {
  const Lattice empty;
  const std::vector<Voxel> one(1);
  EXPECT_EQ(empty.find({}), -1);
  EXPECT_EQ(empty.pooled(kTouching).size(), 0U);
  EXPECT_EQ(empty.transposed(kTouching).size(), 0U);
  EXPECT_EQ(empty.neighbors(one, kTouching).rows, std::vector(27, -1));
  const PairLists lists = empty.pair_lists(Lattice(one).neighbors({}, kTouching));
  EXPECT_EQ(lists.counts, std::vector(27, 0));
  EXPECT_TRUE(lists.pairs.empty());
}

TEST(Lattice, TellsApartVoxelsOfEqualHash) {
  const Voxel a{0, {1, 2, 3}};
  const std::uint32_t shift = scramble(scramble(1) + 2) - scramble(scramble(1) + 5);
  const Voxel b{0, {1, 5, static_cast<int>(3 + shift)}};
  ASSERT_EQ(VoxelTable::hash(a), VoxelTable::hash(b));
  EXPECT_EQ(Lattice(std::vector{a}).find(b), -1);
  EXPECT_EQ(Lattice(std::vector{a, b}).find(b), 1);
}

TEST(Lattice, RefusesCoordinatesBeyond32Bits) {
  using Rows = std::vector<std::array<std::int64_t, 4>>;
  EXPECT_TRUE(fails_with("32 bits", [] { Lattice::from_coordinates(Rows{{0, 0, 1LL << 31, 0}}); }));
  EXPECT_TRUE(fails_with("32 bits", [] { Lattice::from_coordinates(Rows{{1LL << 32, 0, 0, 0}}); }));
  const Lattice ends = Lattice::from_coordinates(Rows{{0, INT_MIN, 0, 0}, {0, INT_MAX, 0, 0}});
  EXPECT_TRUE(fails_with("32 bits", [&] { ends.transposed(kTouching); }));
  EXPECT_TRUE(fails_with("32 bits", [&] { ends.pooled(kTouching); }));
  EXPECT_EQ(ends.pooled(Kernel::cube(2, 2)).size(), 1U);
  // The two ends would be neighbours if coordinates wrapped around.
  EXPECT_EQ(ends.pair_lists(ends.neighbors(ends.voxels(), kTouching)).pairs.size(), 2U);
}

TEST(Lattice, RefusesSenselessKernels) {
  EXPECT_TRUE(fails_with("stride", [] { Lattice().pooled(Kernel::cube(2, 0)); }));
  EXPECT_TRUE(fails_with("too many", [] { Lattice().transposed(Kernel::cube(2000)); }));
}

TEST(Lattice, CudaEqualsCpu) {
  SKIP_WITHOUT_GPU();
  for (const int count : {0, 1, 2, 30, 257, 1000, 5000, 100'000}) {
    SCOPED_TRACE(count);
    Random random(11, count);
    const Kernel kernel = random_kernel(random);
    const std::vector<Voxel> given = random_voxels(random, count, -5, 5 + count / 2000);
    const std::vector<Voxel> targets = random_voxels(random, count / 2, -8, 20);
    const Lattice cpu(given, BackendChoice::kCpu);
    const Lattice gpu(given, BackendChoice::kCuda);
    EXPECT_EQ(listed(gpu), listed(cpu));
    EXPECT_EQ(listed(gpu.pooled(kernel)), listed(cpu.pooled(kernel)));
    EXPECT_EQ(listed(gpu.pooled(kernel, Vec3i{4, 9, 7})),
              listed(cpu.pooled(kernel, Vec3i{4, 9, 7})));
    EXPECT_EQ(listed(gpu.transposed(kernel)), listed(cpu.transposed(kernel)));
    for (const Convolution convolution : {Convolution::kForward, Convolution::kTransposed}) {
      const NeighborMap map = cpu.neighbors(targets, kernel, convolution);
      EXPECT_EQ(gpu.neighbors(targets, kernel, convolution).rows, map.rows);
      EXPECT_EQ(gpu.pair_lists(map).counts, cpu.pair_lists(map).counts);
      EXPECT_EQ(gpu.pair_lists(map).pairs, cpu.pair_lists(map).pairs);
    }
  }
}

}  // namespace
}  // namespace hashlight
