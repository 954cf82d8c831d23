#include "extract/agreement/agreement.h"

#include "core/stage.h"
#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

/// The other views, those that look most like view `index` at the region's centre first.
std::vector<std::size_t> by_likeness(std::span<const RenderedView> views, std::size_t index,
                                     const Region& region) {
  const auto unlikeness = [&](std::size_t other) {
    const RenderedView &a = views[index], &b = views[other];
    return length(a.pinhole().position - b.pinhole().position) /
               (length(a.pinhole().position - region.center()) + 1) +
           length(a.camera().pose.rotation.z - b.camera().pose.rotation.z);
  };
  std::vector<std::size_t> others(views.size());
  std::iota(others.begin(), others.end(), 0);
  std::erase(others, index);
  std::ranges::stable_sort(others, {}, unlikeness);
  return others;
}

/// The search for one view's planes, at every few pixels.
class PlaneSearch {
 public:
  PlaneSearch(std::span<const RenderedView> views, std::span<const GreyPhoto> photos,
              std::size_t index, const Region& region)
      : view_(views[index]),
        photo_(photos[index]),
        columns_(view_.pinhole().width / kStride),
        sites_(std::size_t{1} * columns_ * (view_.pinhole().height / kStride)) {
    const Pinhole& own = view_.pinhole();
    for (const std::size_t other : by_likeness(views, index, region)) {
      const Pinhole& theirs = views[other].pinhole();
      if (photos[other].empty() || theirs.position == own.position) continue;
      witnesses_.push_back({&views[other], &photos[other], theirs.to_picture * own.to_ray,
                            theirs.to_picture * (own.position - theirs.position)});
    }
    for (int site = 0; site < std::ssize(sites_); ++site) start(site, region);
  }

  /// Offers each site its neighbours' planes and some changes of its own, which shrink by the
  /// round.
  void sweep(int round) {
    const int count = static_cast<int>(sites_.size()), onward = round % 2 == 0 ? 1 : -1;
    for (int i = onward > 0 ? 0 : count - 1; i >= 0 && i < count; i += onward) {
      Site& site = sites_[i];
      if (site.cost == kUnused) continue;
      const Window window(*this, i);
      const auto offer = [&](Vec3 plane) {
        const float cost = cost_of(site, window, [&](Vec3 pixel) { return dot(plane, pixel); });
        if (cost < site.cost) site.plane = plane, site.cost = cost;
      };
      for (const int other : {i - onward, i - onward * columns_}) {
        if (other >= 0 && other < count && sites_[other].cost < kHopeless)
          offer(sites_[other].plane);
      }
      Random random(round, i);
      for (const float reach : {4.0F, 1.0F}) {
        const float scale = reach * dot(site.plane, window.middle) / view_.pinhole().focal /
                            static_cast<float>(1 + round);
        const Vec3 change = (random.uniform3() * 2 - 1) * Vec3{0.25F, 0.25F, 1} * scale;
        offer(site.plane + plane_through(window.middle, change));
      }
    }
  }

  /// The view's depths, with those of the planes that match better.
  std::vector<float> depths(float margin) const {
    constexpr float kGoodMatch = 0.3F, kClearlyBetter = 0.8F;
    const Pinhole& pinhole = view_.pinhole();
    std::vector<float> depths = view_.depths();
    for (int i = 0; i < std::ssize(sites_); ++i) {
      const Site& site = sites_[i];
      if (site.cost > lesser(kGoodMatch, kClearlyBetter * site.rendered_cost - margin)) continue;
      const auto [row, column] = std::div(i, columns_);
      for (int y = row * kStride; y < (row + 1) * kStride; ++y) {
        for (int x = column * kStride; x < (column + 1) * kStride; ++x) {
          depths[y * pinhole.width + x] = 1 / dot(site.plane, {x + 0.5F, y + 0.5F, 1});
        }
      }
    }
    return depths;
  }

 private:
  static constexpr int kStride = 3, kTapsAcross = 5, kTaps = kTapsAcross * kTapsAcross, kTapGap = 2;
  static constexpr int kReach = kTapsAcross / 2 * kTapGap;
  static constexpr std::size_t kMaxWitnesses = 4;
  static constexpr float kHopeless = 0.6F, kUnused = 9;
  /// The variance of a photo's noise, in squared grey levels.
  static constexpr float kNoise = 1;

  /// A plane gives the inverse depth as its dot product with a pixel's (x, y, 1).
  struct Site {
    Vec3 plane;
    float cost = kUnused, rendered_cost = 0;
    std::array<std::uint16_t, kMaxWitnesses> witnesses{};
    std::size_t witness_count = 0;
  };

  /// It shows the pixel p of inverse depth w at `turn`·p + `shift`·w, in homogeneous coordinates.
  struct Witness {
    const RenderedView* view;
    const GreyPhoto* photo;
    Mat3 turn;
    Vec3 shift;
  };

  /// The pixels around a site.
  struct Window {
    Vec3 middle;
    std::array<Vec3, kTaps> pixels;
    std::array<float, kTaps> greys;  ///< Less their mean.
    float variance = 0;

    Window(const PlaneSearch& search, int site) : middle(search.middle_of(site)) {
      float sum = 0;
      for (int i = 0; i < kTaps; ++i) {
        pixels[i] =
            middle + (Vec3i{i % kTapsAcross * kTapGap - kReach, i / kTapsAcross * kTapGap - kReach})
                         .as<float>();
        sum += greys[i] = search.photo_.at(search.index_of(pixels[i]));
      }
      for (float& grey : greys) variance += square(grey -= sum / kTaps) / kTaps;
    }
  };

  /// `slopes` holds the change along x and y, and the value at `pixel`.
  static Vec3 plane_through(Vec3 pixel, Vec3 slopes) {
    return {slopes.x, slopes.y, slopes.z - slopes.x * pixel.x - slopes.y * pixel.y};
  }

  Vec3 middle_of(int site) const {
    const auto [row, column] = std::div(site, columns_);
    return {(column + 0.5F) * kStride, (row + 0.5F) * kStride, 1};
  }
  int index_of(Vec3 pixel) const { return view_.pinhole().pixel_at(pixel); }
  float rendered_inverse(Vec3 pixel) const { return 1 / view_.depth(index_of(pixel)); }

  void start(int index, const Region& region) {
    const Pinhole& pinhole = view_.pinhole();
    const Vec3 middle = middle_of(index), across{kReach, 0, 0}, down{0, kReach, 0};
    if (index_of(middle - across - down) < 0 || index_of(middle + across + down) < 0) return;
    const float inverse = rendered_inverse(middle);
    if (inverse == 0 || !region.contains(pinhole.position + pinhole.to_ray * middle / inverse, 20))
      return;
    const Window window(*this, index);
    const auto is_empty = [&](Vec3 pixel) { return rendered_inverse(pixel) == 0; };
    if (window.variance < 4 * kNoise || std::ranges::any_of(window.pixels, is_empty)) return;

    const auto slope = [&](Vec3 step) {
      return (rendered_inverse(middle + step) - rendered_inverse(middle - step)) / (2 * kReach);
    };
    const Vec3 plane = plane_through(middle, {slope(across), slope(down), inverse});
    Site& site = sites_[index];
    choose_witnesses(site, middle, inverse);
    if (site.witness_count < 2) return;
    site.plane = plane;
    site.cost = cost_of(site, window, [&](Vec3 pixel) { return dot(plane, pixel); });
    site.rendered_cost = cost_of(site, window, [&](Vec3 pixel) { return rendered_inverse(pixel); });
  }

  /// The likest views from which the site's point is hidden by no more than a pit's depth.
  void choose_witnesses(Site& site, Vec3 pixel, float inverse) const {
    constexpr float kPit = 0.03F;  // As a share of the distance.
    for (std::size_t i = 0; i < witnesses_.size() && site.witness_count < kMaxWitnesses; ++i) {
      const Witness& witness = witnesses_[i];
      const Vec3 seen = Pinhole::divided(witness.turn * pixel / inverse + witness.shift);
      const int at = witness.view->pinhole().pixel_at(seen);
      if (at >= 0 && witness.view->depth(at) > seen.z * (1 - kPit))
        site.witnesses[site.witness_count++] = i;
    }
  }

  /// One less the normalised cross-correlation, for the witnesses that agree best. Something may
  /// hide the window from the others.
  template <typename InverseDepth>
  float cost_of(const Site& site, const Window& window, const InverseDepth& inverse_depth) const {
    std::array<float, kTaps> inverses;
    std::ranges::transform(window.pixels, inverses.begin(), inverse_depth);
    if (!(std::ranges::min(inverses) > 0)) return 1;
    std::array<float, 3> best{};  // In descending order.
    for (const std::uint16_t witness : std::span(site.witnesses).first(site.witness_count)) {
      float correlation = correlation_with(witnesses_[witness], window, inverses);
      for (float& rival : best) {
        if (correlation > rival) std::swap(correlation, rival);
      }
    }
    const float third = site.witness_count > 3 ? 0.3F : 0;
    return 1 - (best[0] + best[1] + third * best[2]) / (2 + third);
  }

  static float correlation_with(const Witness& witness, const Window& window,
                                const std::array<float, kTaps>& inverses) {
    std::array<float, kTaps> xs, ys;
    int covered = 0;
    for (int i = 0; i < kTaps; ++i) {
      const Vec3 seen =
          Pinhole::divided(witness.turn * window.pixels[i] + witness.shift * inverses[i]);
      xs[i] = seen.x;
      ys[i] = seen.y;
      covered += seen.z > 0 && witness.photo->covers(seen.x, seen.y) ? 1 : 0;
    }
    // A window that is mirrored is seen from behind.
    constexpr int kRight = kTapsAcross - 1, kBelow = kTaps - kTapsAcross;
    const float area =
        (xs[kRight] - xs[0]) * (ys[kBelow] - ys[0]) - (ys[kRight] - ys[0]) * (xs[kBelow] - xs[0]);
    if (covered < kTaps || area < 0.1F * square(2 * kReach)) return 0;
    float sum = 0, squares = 0, products = 0;
    for (int i = 0; i < kTaps; ++i) {
      const float grey = witness.photo->at(xs[i], ys[i]);
      sum += grey;
      squares += grey * grey;
      products += grey * window.greys[i];
    }
    const float variance = greater(squares / kTaps - square(sum / kTaps), 0.0F);
    return products / kTaps / std::sqrt((variance + kNoise) * (window.variance + kNoise));
  }

  const RenderedView& view_;
  const GreyPhoto& photo_;
  std::vector<Witness> witnesses_;
  int columns_;
  std::vector<Site> sites_;
};

}  // namespace

void match_photos(std::span<RenderedView> views, std::span<const GreyPhoto> photos,
                  const Region& region, float margin, const OnProgress& progress) {
  constexpr int kSweeps = 4;
  const Stage stage(progress, "matching photos");
  std::vector<std::vector<float>> mended(views.size());
  const std::size_t at_once = thread_count();
  for (std::size_t first = 0; first < views.size(); first += at_once) {
    stage.reach(first, views.size());
    parallel_for(lesser(at_once, views.size() - first), 1, [&](std::size_t i) {
      if (photos[first + i].empty()) return;
      PlaneSearch search(views, photos, first + i, region);
      for (int round = 0; round < kSweeps; ++round) search.sweep(round);
      mended[first + i] = search.depths(margin);
    });
  }
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (!photos[i].empty()) views[i].set_depths(std::move(mended[i]));
  }
}

void forget_unconfirmed(std::span<RenderedView> views, const Region& region, float tolerance) {
  // The fewer the views, the less they overlap.
  const std::size_t enough = lesser<std::size_t>(views.size() / 16, 2);
  const auto unconfirmed =
      parallel_lists<int>(views.size(), 1, [&](std::size_t index, auto& pixels) {
        const std::vector<std::size_t> others = by_likeness(views, index, region);
        const Pinhole& pinhole = views[index].pinhole();
        for (int pixel = 0; pixel < pinhole.width * pinhole.height; ++pixel) {
          const float depth = views[index].depth(pixel);
          const Vec3 point =
              pinhole.position + pinhole.ray(pixel % pinhole.width, pixel / pinhole.width) * depth;
          if (depth == RenderedView::kNothing || !region.contains(point)) continue;
          std::size_t agreeing = 0;
          for (std::size_t i = 0; i < others.size() && agreeing < enough; ++i) {
            const RenderedView& other = views[others[i]];
            const Vec3 seen = other.pinhole().project(point);
            const int at = other.pinhole().pixel_at(seen);
            if (at >= 0 &&
                std::abs(other.depth(at) - seen.z) * greater(other.facing(at), 0.4F) < tolerance)
              ++agreeing;
          }
          if (agreeing < enough) pixels.push_back(pixel);
        }
      });
  parallel_for(views.size(), 1, [&](std::size_t index) {
    for (const int pixel : unconfirmed[index]) views[index].forget(pixel);
  });
}

}  // namespace hashlight
