#include "video/automatic_path.h"

#include <algorithm>

#include "camera/lens.h"
#include "math/quantile.h"
#include "math/rotation.h"
#include "render/survey.h"
#include "scene/sightings.h"
#include "video/routes.h"

namespace hashlight {
namespace {

/// The rows of the small pictures by which keys are judged.
constexpr int kProbeRows = 24;

double natural_field_of_view(const Intrinsics& in) {
  const bool is_perspective = !sees_sideways(in.lens) && in.lens.model != LensModel::kOrthographic;
  return is_perspective ? field_of_view(in) : Keyframe{}.field_of_view;
}

/// Scales the picture's height at a given distance.
double zoomed(double degrees, double factor) {
  return 2 * std::atan(factor * std::tan(degrees * kRadiansPerDegree / 2)) / kRadiansPerDegree;
}

/// The model's up, unless the photos would lean or hang by it.
Vec3d up_for_filming(std::span<const Pose> poses, Vec3d stated) {
  Vec3d top;
  for (const Pose& pose : poses) top += pose.rotation.y / std::ssize(poses);
  const auto roll = [&](const Pose& pose) { return std::abs(dot(pose.rotation.x, stated)); };
  const bool fits = quantile(poses, 0.5, roll) < 0.2 && dot(top, stated) > -0.1;
  return fits || length(top) < 0.2 ? stated : normalize(top);
}

/// The mean of the points at which the cameras' axes pass `subject`.
Vec3d mean_aim(std::span<const Pose> poses, Vec3d subject) {
  Vec3d sum;
  for (const Pose& pose : poses) {
    sum += pose.position + pose.rotation.z * dot(subject - pose.position, pose.rotation.z);
  }
  return sum / std::ssize(poses);
}

CameraPath choose_route(std::span<const Camera> views, const Survey& survey,
                        const std::optional<CropBox>& crop) {
  constexpr double kLeastShareFacing = 0.7;
  constexpr std::size_t kShortestWalk = 4;

  const Vec3d subject = crop ? crop->center : survey.subject;
  std::vector<Pose> all, facing;
  for (const Camera& view : views) {
    all.push_back(view.pose);
    const bool is_ahead = dot(normalize(view.pose.position - subject), view.pose.rotation.z) > 0.7;
    if (is_ahead && in_view(view, subject)) facing.push_back(view.pose);
  }
  const Vec3d up = up_for_filming(all, survey.up);
  const std::span<const Pose> walk = longest_walk(all, survey.distance);
  if (facing.empty()) return walk_route(walk, up, survey.distance);

  const Gathering gathering{facing, crop ? subject : mean_aim(facing, subject), up};
  const double share = 1.0 * std::ssize(facing) / std::ssize(all);
  if (surrounds(gathering) && (crop || share > kLeastShareFacing / 2)) {
    return orbit_route(gathering);
  }
  // Those who walk towards a subject face it too, but their distances differ.
  const auto range = [&](const Pose& pose) { return length(pose.position - subject); };
  const bool approaches = quantile(facing, 0.9, range) > 2.5 * quantile(facing, 0.1, range);
  const bool is_walk = walk.size() >= kShortestWalk && !crop &&
                       (share < kLeastShareFacing || (approaches && walk.size() == all.size()));
  return is_walk ? walk_route(walk, up, survey.distance) : sweep_route(gathering);
}

Camera probe_at(const Keyframe& key, double aspect) {
  const auto columns = static_cast<int>(std::clamp(kProbeRows * aspect, 1.0, 4.0 * kProbeRows));
  return camera_of(key, columns, kProbeRows);
}

/// Whether a surface lies between the key and the photo, or right before the key's lens.
bool is_obstructed(Renderable& model, const Keyframe& key, Vec3d photo, double clearance) {
  const Vec3d way = photo - key.pose.position;
  if (length(way) < 1e-3 * clearance) return false;
  const Keyframe towards_key{{rotation_with_z(normalize(way), key.pose.rotation.y), photo}};
  const float depth = model.render_depth(camera_of(towards_key, 1, 1)).depths.front();
  if (depth > 0 && depth < length(way)) return true;
  return std::ranges::any_of(model.render_depth(probe_at(key, 1)).depths,
                             [&](float seen) { return seen > 0 && seen < clearance; });
}

/// Draws obstructed keys towards the nearest photo, whose place is known to be free. Their
/// neighbours follow half of the way, which keeps the curve smooth.
void keep_clear(CameraPath& path, Renderable& model, std::span<const Camera> views,
                double clearance) {
  const std::vector<Keyframe> planned = path.keys;
  const auto count = std::ssize(planned);
  std::vector<Vec3d> shifts;
  for (const Keyframe& key : planned) {
    const auto range = [&](const Camera& view) {
      return length(view.pose.position - key.pose.position);
    };
    const Vec3d photo = std::ranges::min_element(views, {}, range)->pose.position;
    Keyframe tried = key;
    for (int quarter = 1; quarter <= 4 && is_obstructed(model, tried, photo, clearance);
         ++quarter) {
      tried.pose.position += (photo - key.pose.position) / 4;
    }
    shifts.push_back(tried.pose.position - key.pose.position);
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const auto shift_of = [&](std::ptrdiff_t key) {
      return path.loop || (key >= 0 && key < count) ? shifts[(key + count) % count] : Vec3d{};
    };
    path.keys[i].pose.position +=
        shifts[i] != Vec3d{} ? shifts[i] : (shift_of(i - 1) + shift_of(i + 1)) / 3;
  }
}

/// The share of the pictures' width and height, around their middle, in which hardly any surface is
/// in sight of fewer than a few photos.
double share_that_photos_saw(const CameraPath& path, Renderable& model,
                             std::span<const Camera> views, double aspect) {
  constexpr double kMostUnseen = 0.01, kLeastShare = 0.4;
  const std::ptrdiff_t enough = std::clamp<std::ptrdiff_t>(std::ssize(views) / 5, 1, 4);

  std::vector<double> unseen;  // How far out in its picture each such pixel is, from 0 to 1.
  double pixels = 0;
  for (const Keyframe& key : path.keys) {
    const SurfaceMap map = model.render_surface(probe_at(key, aspect));
    const auto outward = [](int at, int side) { return std::abs(2 * (at + 0.5) / side - 1); };
    for (int i = 0; i < map.width * map.height; ++i, ++pixels) {
      const auto sees = [&](const Camera& view) { return in_view(view, map.points[i]); };
      if (map.depths[i] == 0 || std::ranges::count_if(views, sees) >= enough) continue;
      unseen.push_back(
          std::max(outward(i % map.width, map.width), outward(i / map.width, map.height)));
    }
  }
  double share = 1;
  const auto is_inside = [&](double outward) { return outward < share; };
  while (share > kLeastShare &&
         std::ranges::count_if(unseen, is_inside) > kMostUnseen * pixels * share * share) {
    share -= 0.02;
  }
  return share;
}

}  // namespace

CameraPath plain_orbit(const Renderable& model) {
  const Camera& home = model.home_view();
  return orbit_path({home.pose, natural_field_of_view(home.intrinsics)},
                    model.crop().value_or(model.bounds()).center, model.framing().up);
}

CameraPath automatic_path(Renderable& model, std::span<const Camera> views, double aspect) {
  constexpr double kWidestView = 90;  // From side to side; more would look stretched.
  constexpr double kClearance = 0.12;
  if (views.size() < 2) return plain_orbit(model);

  const Survey survey = Survey::of(model, views);
  CameraPath path = choose_route(views, survey, model.crop());
  const double degrees =
      std::min(natural_field_of_view(views.front().intrinsics), zoomed(kWidestView, 1 / aspect));
  for (Keyframe& key : path.keys) {
    key.field_of_view = degrees;
    key.focus_distance = survey.distance;
  }
  keep_clear(path, model, views, kClearance * survey.distance);
  const double share = share_that_photos_saw(path, model, views, aspect);
  for (Keyframe& key : path.keys) key.field_of_view = zoomed(degrees, share);
  return path;
}

}  // namespace hashlight
