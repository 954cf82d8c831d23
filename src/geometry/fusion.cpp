#include "geometry/fusion.h"

#include "geometry/parallel.h"
#include "geometry/stage.h"

namespace hashlight {
namespace {

constexpr int kBlockSide = SparseField::kSide;

/// For each point that a view sees, the eight blocks around the block corner nearest to it.
Lattice blocks_at_surfaces(std::span<const DepthView> views, const Region& region,
                           BackendChoice backend) {
  // Nearby pixels share their corner, so a small cache drops most repeats before they are sorted.
  const auto corners = parallel_collect<Voxel>(views.size(), 1, [&](std::size_t i, auto& list) {
    std::vector<Vec3i> recent(1 << 12, Vec3i{-1, -1, -1});
    for (int y = 0; y < views[i].pinhole().height; ++y) {
      views[i].each_point(y, [&](Vec3 point) {
        if (!region.contains(point)) return;
        const Vec3i corner = ((point + 0.5F) / kBlockSide + 0.5F).as<int>();
        Vec3i& slot = recent[(corner.x + 67 * corner.y + 1181 * corner.z) & (recent.size() - 1)];
        if (!(slot == corner)) list.push_back({0, slot = corner});
      });
    }
  });
  return Lattice(corners, backend).transposed(Kernel::cube(2, 1, 1));
}

/// What the views say about one block's samples.
class Ballot {
 public:
  Ballot(Vec3i corner, float truncation) : corner_(corner.as<float>()), truncation_(truncation) {}

  void ask(const DepthView& view) {
    constexpr float kHalf = (kBlockSide - 1) / 2.0F;
    if (view.hides({corner_ + kHalf, 1.74F * kHalf + kReach * truncation_})) {
      each_sample([&](int sample) { vote(sample, -1, kHiddenWeight); });
      return;
    }
    const Pinhole& pinhole = view.pinhole();
    const Vec3 first = pinhole.to_picture * (corner_ - pinhole.position);
    each_sample([&](int sample) {
      const Vec3 offset = SparseField::kSamples.offset(sample).as<float>();
      const Vec3 seen = Pinhole::divided(first + pinhole.to_picture * offset);
      const int pixel = pinhole.pixel_at(seen);
      if (pixel >= 0) weigh(sample, (view.depth(pixel) - seen.z) / truncation_, view.facing(pixel));
    });
  }

  float result(int sample) const {
    return weights_[sample] > 0 ? sums_[sample] / weights_[sample] : SparseField::kUnknown;
  }

 private:
  /// How far along its ray a pixel knows anything about the surface, in truncations.
  static constexpr float kReach = 2;
  /// A ray that passes a thin thing must not outvote those that hit it.
  static constexpr float kClearWeight = 0.15F;
  /// What no view can see is solid, which closes the holes in creases.
  static constexpr float kHiddenWeight = 1e-4F;

  template <typename Visit>
  static void each_sample(const Visit& visit) {
    for (int sample = 0; sample < SparseField::kBlockSize; ++sample) visit(sample);
  }

  /// `ahead` is how far the sample lies before the surface along the ray, in truncations.
  void weigh(int sample, float ahead, float facing) {
    const float distance = ahead * facing;  // To the surface's tangent plane.
    if (ahead > kReach || distance > 1) {
      vote(sample, lesser(distance, 1.0F), kClearWeight);
    } else if (ahead < -kReach || distance < -1) {
      vote(sample, -1, kHiddenWeight);
    } else {
      vote(sample, distance, facing * lesser(1.0F, 2 + 2 * distance));
    }
  }

  void vote(int sample, float distance, float weight) {
    sums_[sample] += distance * weight;
    weights_[sample] += weight;
  }

  Vec3 corner_;
  float truncation_;
  SparseField::Block sums_{}, weights_{};
};

}  // namespace

SparseField fuse(std::span<const DepthView> views, const Region& region, float truncation,
                 BackendChoice backend, const OnProgress& progress) {
  constexpr std::size_t kRowsPerReport = 1 << 15;
  const Stage stage(progress, "fusing depth");
  SparseField field(blocks_at_surfaces(views, region, backend));
  const std::size_t rows = field.values.size();
  for (std::size_t first = 0; first < rows; first += kRowsPerReport) {
    stage.reach(first, rows);
    parallel_for(lesser(kRowsPerReport, rows - first), 64, [&](std::size_t i) {
      const Vec3i corner = field.corner(first + i);
      Ballot ballot(corner, truncation);
      for (const DepthView& view : views) ballot.ask(view);
      for (int sample = 0; sample < SparseField::kBlockSize; ++sample) {
        const Vec3 point = (corner + SparseField::kSamples.offset(sample)).as<float>();
        field.values[first + i][sample] =
            region.contains(point) ? ballot.result(sample) : SparseField::kUnknown;
      }
    });
  }
  return field;
}

}  // namespace hashlight
