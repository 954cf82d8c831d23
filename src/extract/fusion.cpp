#include "extract/fusion.h"

#include "core/stage.h"
#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight {
namespace {

constexpr int kBlockSide = SparseField::kSide;

/// For each point that a view sees, the eight blocks around the block corner nearest to it.
Lattice blocks_at_surfaces(std::span<const RenderedView> views, const Region& region,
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

/// What the views say about one block's samples. Its loops have no branches, so they vectorise.
class Ballot {
 public:
  Ballot(Vec3i corner, float truncation)
      : middle_(corner.as<float>() + kHalf), truncation_(truncation) {
    for (int i = 0; i < kSamples; ++i) {
      const Vec3 offset = SparseField::kSamples.offset(i).as<float>() - kHalf;
      xs_[i] = offset.x;
      ys_[i] = offset.y;
      zs_[i] = offset.z;
    }
  }

  void ask(const RenderedView& view) {
    if (view.hides({middle_, 1.74F * kHalf + kReach * truncation_})) {
      hidden_weight_ += kHiddenWeight;
      return;
    }
    const Pinhole pinhole = view.pinhole();
    const Vec3 middle = pinhole.to_picture * (middle_ - pinhole.position);
    std::array<int, kSamples> pixels;
    SparseField::Block depths;
    for (int i = 0; i < kSamples; ++i) {
      const Vec3 seen =
          Pinhole::divided(middle + pinhole.to_picture * Vec3{xs_[i], ys_[i], zs_[i]});
      pixels[i] = pinhole.pixel_at(seen);
      depths[i] = seen.z;
    }
    SparseField::Block gaps;
    SparseField::Block facings;
    for (int i = 0; i < kSamples; ++i) {
      const int pixel = greater(pixels[i], 0);
      gaps[i] = view.depth(pixel) - depths[i];
      facings[i] = view.facing(pixel);
    }
    for (int i = 0; i < kSamples; ++i) {
      const Vote vote = judge(gaps[i] / truncation_, facings[i]);
      const float weight = pixels[i] >= 0 ? vote.weight : 0;
      sums_[i] += vote.distance * weight;
      weights_[i] += weight;
    }
  }

  float result(int sample) const {
    const float weight = weights_[sample] + hidden_weight_;
    return weight > 0 ? (sums_[sample] - hidden_weight_) / weight : SparseField::kUnknown;
  }

 private:
  static constexpr int kSamples = SparseField::kBlockSize;
  static constexpr float kHalf = (kBlockSide - 1) / 2.0F;
  /// How far along its ray a pixel knows anything about the surface, in truncations.
  static constexpr float kReach = 2;
  /// A ray that passes a thin thing must not outvote those that hit it.
  static constexpr float kClearWeight = 0.15F;
  /// What no view can see is solid, which closes the holes in creases.
  static constexpr float kHiddenWeight = 1e-4F;

  struct Vote {
    float distance, weight;
  };

  /// `ahead` is how far a sample lies before the surface along the ray, in truncations.
  static Vote judge(float ahead, float facing) {
    const float distance = clamp(ahead * facing, -1.0F, 1.0F);  // To the surface's tangent plane.
    const bool is_near = greater(std::abs(ahead) / kReach, std::abs(distance)) < 1;
    const float near_weight = facing * lesser(1.0F, 2 + 2 * distance);
    const float far_weight = ahead > 0 ? kClearWeight : kHiddenWeight;
    return {ahead > -kReach ? distance : -1, is_near ? near_weight : far_weight};
  }

  Vec3 middle_;
  float truncation_;
  SparseField::Block xs_, ys_, zs_;  ///< The samples, from the middle.
  SparseField::Block sums_{}, weights_{};
  float hidden_weight_ = 0;  ///< Of the views that see none of the block.
};

}  // namespace

SparseField::Block fused_block(std::span<const RenderedView> views, const Region& region,
                               float truncation, Vec3i corner) {
  Ballot ballot(corner, truncation);
  cpu::with_simd([&](auto /*lanes*/) {
    for (const RenderedView& view : views) ballot.ask(view);
  });
  SparseField::Block block;
  for (int sample = 0; sample < SparseField::kBlockSize; ++sample) {
    const Vec3 point = (corner + SparseField::kSamples.offset(sample)).as<float>();
    block[sample] = region.contains(point) ? ballot.result(sample) : SparseField::kUnknown;
  }
  return block;
}

SparseField fuse(std::span<const RenderedView> views, const Region& region, float truncation,
                 BackendChoice backend, const OnProgress& progress) {
  constexpr std::size_t kRowsPerReport = 1 << 15;
  const Stage stage(progress, "fusing depth");
  SparseField field(blocks_at_surfaces(views, region, backend));
  const std::size_t rows = field.values.size();
  for (std::size_t first = 0; first < rows; first += kRowsPerReport) {
    stage.reach(first, rows);
    parallel_for(lesser(kRowsPerReport, rows - first), 64, [&](std::size_t i) {
      field.values[first + i] = fused_block(views, region, truncation, field.corner(first + i));
    });
  }
  return field;
}

}  // namespace hashlight
