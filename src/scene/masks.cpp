// An object's silhouettes are black around the edges, change with the view, and agree on a visual
// hull (Laurentini, "The Visual Hull Concept for Silhouette-Based Image Understanding", 1994).
// Passers-by, bonnets and skies fail the first test, and a lens's vignette the second.
#include "scene/masks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>

#include "camera/lens.h"
#include "device/parallel.h"
#include "image/photo.h"
#include "image/retouch.h"
#include "scene/camera_rig.h"
#include "scene/sightings.h"

namespace hashlight {
namespace {

bool has_mask(const Frame& frame) { return !frame.origin.mask.empty(); }

/// A thumbnail of a frame's mask.
class Silhouette {
 public:
  static constexpr int kSide = 128;

  Silhouette() = default;
  explicit Silhouette(const Frame& frame) : camera_(frame.camera) {
    const Photo mask = load_photo(frame.origin.mask);
    const float threshold = white_of(mask) / 2;
    for (int i = 0; i < kSide * kSide; ++i) {
      const Rgba value = mask.at(nearest_pixel(i % kSide, kSide, mask.width),
                                 nearest_pixel(i / kSide, kSide, mask.height));
      white_[i] = max_component(value.rgb) > threshold;
    }
  }

  const Camera& camera() const { return camera_; }

  double black_share_of_edges() const {
    int white = 0;
    for (int i = 0; i < kSide; ++i) {
      for (const int edge : {0, kSide - 1}) white += is_white(i, edge) + is_white(edge, i);
    }
    return 1 - white / (4.0 * kSide);
  }

  bool differs_from(const Silhouette& other) const {
    return (white_ ^ other.white_).count() > white_.count() / 200;
  }

  /// `point` must be in view.
  bool covers(Vec3d point) const {
    const Intrinsics& k = camera_.intrinsics;
    const Vec2 pixel = project(k, seen_from(camera_.pose, point));
    const auto cell = [](float at, int size) {
      return static_cast<int>(lesser(greater(0.0F, at / size * kSide), kSide - 1.0F));
    };
    return is_white(cell(pixel.x, k.width), cell(pixel.y, k.height));
  }

  /// The directions of the rays through all its white cells.
  std::vector<Vec3d> white_rays() const {
    const Intrinsics& k = camera_.intrinsics;
    std::vector<Vec3d> rays;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        if (!is_white(x, y)) continue;
        const Vec2 pixel{(x + 0.5F) / kSide * k.width, (y + 0.5F) / kSide * k.height};
        rays.push_back(camera_.pose.rotation * unproject(k, pixel).as<double>());
      }
    }
    return rays;
  }

 private:
  bool is_white(int x, int y) const { return white_[y * kSide + x]; }

  Camera camera_;
  std::bitset<std::size_t{kSide} * kSide> white_;
};

/// Whether most views see `point`, and nearly all of those inside their silhouettes.
bool is_in_hull(std::span<const Silhouette> silhouettes, Vec3d point) {
  std::size_t inside = 0, outside = 0;
  for (const Silhouette& silhouette : silhouettes) {
    if (!in_view(silhouette.camera(), point)) continue;
    ++(silhouette.covers(point) ? inside : outside);
    if (outside > silhouettes.size() / 8) return false;
  }
  return inside > silhouettes.size() / 2;
}

/// The share of the white pixels whose rays meet the visual hull, which lies around `focus`.
double share_explained(std::span<const Silhouette> silhouettes, Vec3d focus) {
  constexpr std::size_t kRaysAView = 16;
  constexpr int kSteps = 256;
  int rays = 0, hits = 0;
  for (const Silhouette& silhouette : silhouettes) {
    const Vec3d origin = silhouette.camera().pose.position;
    const double step = 2 * length(focus - origin) / kSteps;
    const std::vector<Vec3d> directions = silhouette.white_rays();
    for (const Vec3d* direction : spread_sample<Vec3d>(directions, kRaysAView)) {
      const Vec3d stride = normalize(*direction) * step;
      bool hit = false;
      for (int i = 1; i <= kSteps && !hit; ++i) {
        hit = is_in_hull(silhouettes, origin + stride * static_cast<double>(i));
      }
      ++rays;
      hits += hit ? 1 : 0;
    }
  }
  return hits / std::max(1.0, 1.0 * rays);
}

}  // namespace

bool masks_outline_object(std::span<const Frame> frames) {
  constexpr std::size_t kSampledMasks = 24;
  const CameraRig rig(frames);
  if (rig.share(has_mask) < 0.9) return false;
  const std::optional<Vec3d> focus = rig.point_of_convergence();
  if (!focus) return false;

  std::vector<const Frame*> sample = spread_sample(frames, kSampledMasks);
  std::erase_if(sample, [](const Frame* frame) { return !has_mask(*frame); });
  std::vector<Silhouette> silhouettes(sample.size());
  parallel_for(sample.size(), 1, [&](std::size_t i) { silhouettes[i] = Silhouette(*sample[i]); });

  double black = 0, changed = 0;
  for (const Silhouette& silhouette : silhouettes) {
    black += silhouette.black_share_of_edges();
    changed += silhouette.differs_from(silhouettes.front()) ? 1 : 0;
  }
  const auto count = static_cast<double>(silhouettes.size());
  return black > 0.65 * count && changed > 0.5 * count &&
         share_explained(silhouettes, *focus) > 0.75;
}

void settle_masks(MaskMeaning meaning, Scene& scene) {
  const auto masked = std::ranges::count_if(scene.frames, has_mask);
  if (masked == 0) return;
  const bool object = meaning == MaskMeaning::kObject;
  scene.masks = object ? MaskMeaning::kObject : MaskMeaning::kIgnore;
  scene.notes.push_back(fmt::format(
      "{} of {} photos have a mask{}", masked, scene.frames.size(),
      object ? ", taken to outline an object: its black is empty space; --masks ignore changes that"
             : ": its black is ignored, not empty space; --masks object changes that"));

  const auto trains_on_mask = [](const Frame& f) {
    return f.split == Split::kTrain && has_mask(f);
  };
  if (!object || std::ranges::none_of(scene.frames, trains_on_mask)) return;
  const auto shows_background = [](const Frame& frame) {
    return frame.split == Split::kTrain && !has_mask(frame) && !frame.photo.has_alpha &&
           !frame.photo.bytes.empty();
  };
  for (const Frame& frame : scene.frames) {
    if (!shows_background(frame)) continue;
    scene.skipped.push_back(
        {frame.image, "it lacks the object's mask that the others have; add its mask"});
  }
  std::erase_if(scene.frames, shows_background);
}

}  // namespace hashlight
