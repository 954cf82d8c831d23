#include "extract/views.h"

#include <algorithm>
#include <numbers>
#include <optional>

#include "core/stage.h"
#include "device/parallel.h"
#include "math/rotation.h"
#include "scene/checks.h"

namespace hashlight {
namespace {

/// The model knows nothing much finer than its photos' pixels.
constexpr float kMaxMagnification = 2;
constexpr int kMaxViewSide = 4096;

Camera square_camera(const Pose& pose, int side, float focal) {
  const float middle = static_cast<float>(side) / 2;
  return {{side, side, focal, focal, middle, middle}, pose};
}

/// Pinhole cameras that together see about what `camera` does.
std::vector<Camera> as_pinholes(const Camera& camera, Vec3d subject) {
  Intrinsics k = camera.intrinsics;
  if (!sees_sideways(k.lens)) {
    const bool parallel = k.lens.model == LensModel::kOrthographic;
    const auto zoom = static_cast<float>(parallel ? length(subject - camera.pose.position) : 1);
    return {{{k.width, k.height, k.fx * zoom, k.fy * zoom, k.cx, k.cy}, camera.pose}};
  }
  std::vector<Camera> cube_faces;
  const int side = std::max(k.width, k.height) / 2 + 1;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    for (const Vec3 ahead : {axis, -axis}) {
      const Vec2 pixel = project(k, ahead);
      if (pixel.x < 0 || pixel.y < 0 || pixel.x > k.width || pixel.y > k.height) continue;
      if (dot(unproject(k, pixel), ahead) < 0.9F) continue;
      const Mat3d turn = rotation_with_z(-ahead.as<double>(), {0, 1, 0});
      cube_faces.push_back(square_camera({camera.pose.rotation * turn, camera.pose.position}, side,
                                         static_cast<float>(side) / 2));
    }
  }
  return cube_faces;
}

std::vector<Camera> training_pinholes(const Field& field, const Scene& scene, Vec3d subject) {
  std::vector<Camera> cameras;
  for (const Frame& frame : scene.frames) {
    if (frame.split != Split::kTrain) continue;
    std::ranges::copy(as_pinholes(field.refined(frame.camera), subject),
                      std::back_inserter(cameras));
  }
  return cameras;
}

/// Cameras that look at `subject` from the home view's place, and from all around at its distance.
std::vector<Camera> orbit(const Field& field, Vec3d subject, int count) {
  const Camera& home = field.home_view();
  const std::vector<Camera> like_home = as_pinholes(home, subject);
  const Intrinsics k = (like_home.empty() ? home : like_home[0]).intrinsics;
  const double least = 0.1 / field.framing().scale;
  Vec3d from_subject = home.pose.position - subject;
  if (length(from_subject) < least) from_subject = home.pose.rotation.z * least;

  std::vector<Camera> cameras;
  const auto add = [&](Vec3d back) {
    const Pose pose{rotation_with_z(back, field.framing().up),
                    subject + back * length(from_subject)};
    cameras.push_back(square_camera(pose, std::max(k.width, k.height), k.fy));
  };
  add(normalize(from_subject));
  for (int i = 0; i < count; ++i) {  // A Fibonacci spiral.
    const double z = 1 - (2.0 * i + 1) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    add({std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z});
  }
  return cameras;
}

/// A tiny view, and those of its points that no trusted view has seen as well.
struct Probe {
  RenderedView view;
  std::vector<Vec3> unconfirmed;
  std::size_t points = 0;
  bool trusted = false;

  Probe(Field& field, const Camera& camera, const Region& region)
      : view(camera, region, field.render_depth(camera)) {
    for (int y = 0; y < camera.intrinsics.height; ++y) {
      view.each_point(y, [&](Vec3 point) {
        if (region.contains(point)) unconfirmed.push_back(point);
      });
    }
    points = unconfirmed.size();
  }

  bool confirms(Vec3 point) const {
    constexpr float kPixelsOfSlack = 1.5F;
    const Vec3 seen = view.pinhole().project(point);
    const int pixel = view.pinhole().pixel_at(seen);
    return pixel >= 0 &&
           std::abs(view.depth(pixel) - seen.z) < kPixelsOfSlack * seen.z / view.pinhole().focal;
  }
};

/// Where no photo was taken, a model may show fog or the back of a wall. So trust spreads from the
/// first camera to those that mostly see what the trusted ones do.
std::vector<Camera> trustworthy(Field& field, const std::vector<Camera>& cameras,
                                const Region& region, const Stage& stage) {
  constexpr float kProbeSide = 40;
  constexpr double kMaxUnconfirmed = 0.3;
  std::vector<Probe> probes;
  for (const Camera& camera : cameras) {
    probes.emplace_back(field, rescaled(camera, kProbeSide / camera.intrinsics.width), region);
    stage.reach(probes.size(), cameras.size());
  }
  std::vector<std::size_t> order{0};
  probes[0].trusted = true;
  std::vector<Camera> trusted;
  for (std::size_t next = 0; next < order.size(); ++next) {
    trusted.push_back(cameras[order[next]]);
    const Probe& witness = probes[order[next]];
    for (std::size_t i = 0; i < probes.size(); ++i) {
      Probe& probe = probes[i];
      if (probe.trusted) continue;
      std::erase_if(probe.unconfirmed, [&](Vec3 point) { return witness.confirms(point); });
      // A first camera that sees nothing has no say.
      probe.trusted =
          witness.points == 0 || 1.0 * probe.unconfirmed.size() < kMaxUnconfirmed * probe.points;
      if (probe.trusted) order.push_back(i);
    }
  }
  return trusted;
}

/// Takes again and again the camera that is least like those taken.
std::vector<Camera> spread_out(const std::vector<Camera>& cameras, std::size_t count, double unit) {
  std::vector<Camera> taken;
  std::vector<double> gaps(cameras.size(), 1e30);
  while (taken.size() < std::min(count, cameras.size())) {
    const Pose pose =
        taken.emplace_back(cameras[std::ranges::max_element(gaps) - gaps.begin()]).pose;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      const Pose& other = cameras[i].pose;
      gaps[i] = std::min(gaps[i], length(other.position - pose.position) / unit +
                                      length(other.rotation.z - pose.rotation.z));
    }
  }
  return taken;
}

Camera at_pixel_per_cell(const Camera& camera, const Region& region) {
  const Pinhole pinhole = region.pinhole(camera);
  const float distance =
      std::max(length(region.center() - pinhole.position), max_component(region.center()));
  const float most = 1.0F * kMaxViewSide / std::max(pinhole.width, pinhole.height);
  return rescaled(camera, std::min({distance / pinhole.focal, kMaxMagnification, most}));
}

/// The part of the picture in which any of `content` shows.
std::optional<Camera> trimmed(Camera camera, const Region& region, std::span<const Ball> content) {
  const Pinhole pinhole = region.pinhole(camera);
  const Vec2 size{static_cast<float>(pinhole.width), static_cast<float>(pinhole.height)};
  Vec2 low = size;
  Vec2 high;
  for (const Ball& ball : content) {
    const Vec3 seen = pinhole.project(ball.center);
    const float reach = 2 + ball.radius * pinhole.focal / seen.z;
    if (seen.z <= 0 || std::abs(seen.x - size.x / 2) > size.x / 2 + reach ||
        std::abs(seen.y - size.y / 2) > size.y / 2 + reach) {
      continue;
    }
    low = {lesser(low.x, seen.x - reach), lesser(low.y, seen.y - reach)};
    high = {greater(high.x, seen.x + reach), greater(high.y, seen.y + reach)};
  }
  low = {std::floor(greater(low.x, 0.0F)), std::floor(greater(low.y, 0.0F))};
  Intrinsics& k = camera.intrinsics;
  k.width = static_cast<int>(std::ceil(lesser(high.x, size.x) - low.x));
  k.height = static_cast<int>(std::ceil(lesser(high.y, size.y) - low.y));
  k.cx -= low.x;
  k.cy -= low.y;
  return k.width > 0 && k.height > 0 ? std::optional(camera) : std::nullopt;
}

}  // namespace

Camera rescaled(Camera camera, float factor) {
  Intrinsics& k = camera.intrinsics;
  const auto side = [&](int pixels) { return static_cast<int>(std::ceil(pixels * factor)); };
  k = {side(k.width), side(k.height), k.fx * factor, k.fy * factor, k.cx * factor, k.cy * factor};
  return camera;
}

std::vector<RenderedView> render_views(Field& field, const Scene* scene, const Region& region,
                                       int count, float transmittance, const OnProgress& progress) {
  const Stage choosing(progress, "choosing views");
  const Vec3d subject = region.to_dataset(region.center());
  std::vector<Camera> cameras;
  if (scene != nullptr) {
    check_scene(*scene);
    cameras = training_pinholes(field, *scene, subject);
  }
  if (cameras.empty()) {
    cameras = trustworthy(field, orbit(field, subject, std::max(count, 160)), region, choosing);
  }
  cameras = spread_out(cameras, count, 1 / field.framing().scale);

  const std::vector<Ball> content = occupied_balls(field, region);
  std::vector<std::optional<Camera>> fitted(cameras.size());
  parallel_for(cameras.size(), 1, [&](std::size_t i) {
    fitted[i] = trimmed(at_pixel_per_cell(cameras[i], region), region, content);
  });

  const Stage rendering(progress, "rendering depth");
  std::vector<RenderedView> views;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    rendering.reach(i, cameras.size());
    if (!fitted[i]) continue;
    views.emplace_back(*fitted[i], region, field.render_depth_to(transmittance, *fitted[i]),
                       cameras[i].intrinsics.fy / fitted[i]->intrinsics.fy);
  }
  return views;
}

}  // namespace hashlight
