#include "render/survey.h"

#include "camera/sub_camera.h"
#include "math/quantile.h"
#include "render/uncropped.h"
#include "scene/framing.h"

namespace hashlight {
namespace {

constexpr std::size_t kMostSurveyedViews = 24;
constexpr double kSurveyRays = 40'000;

Camera with_about_pixels(const Camera& camera, double pixels) {
  const Intrinsics& k = camera.intrinsics;
  const double factor = std::min(std::sqrt(pixels / k.width / k.height), 1.0);
  const auto side = [&](int full) { return static_cast<int>(std::ceil(full * factor)); };
  return resized(camera, side(k.width), side(k.height));
}

void add_seen_points(const SurfaceMap& map, Vec3d eye, std::vector<Survey::Point>& points) {
  const auto is_central = [](int at, int side) { return std::abs((at + 0.5) / side - 0.5) < 0.17; };
  for (int i = 0; i < map.width * map.height; ++i) {
    if (!(map.depths[i] > 0)) continue;
    points.push_back(
        {map.points[i], map.normals[i].as<double>(), length(map.points[i] - eye),
         is_central(i % map.width, map.width) && is_central(i / map.width, map.height)});
  }
}

/// The geometric median of the central points, by Weiszfeld's iteration. Unlike a mean, it stays on
/// the subject when the background shows around that.
Vec3d middle_of_pictures(const Survey& survey, Vec3d guess) {
  for (int round = 0; round < 30; ++round) {
    Vec3d pull;
    double weights = 0;
    for (const Survey::Point& point : survey.points) {
      if (!point.is_central) continue;
      const double weight = 1 / (length(point.position - guess) + 0.05 * survey.distance);
      pull += (point.position - guess) * weight;
      weights += weight;
    }
    if (weights > 0) guess += pull / weights;
  }
  return guess;
}

}  // namespace

std::vector<Camera> photo_views(const Renderable& model, const Scene* scene) {
  std::vector<Camera> views;
  for (const Frame& frame :
       scene != nullptr ? std::span(scene->frames) : std::span<const Frame>()) {
    if (frame.split == Split::kTrain) views.push_back(model.refined(frame.camera));
  }
  if (views.empty()) views.push_back(model.home_view());
  return views;
}

Survey Survey::of(Renderable& model, std::span<const Camera> views) {
  const Uncropped whole(model);
  const Framing& framing = model.framing();
  Survey survey{.up = normalize(framing.up), .distance = 1 / framing.scale};
  const std::vector<const Camera*> sample = spread_sample(views, kMostSurveyedViews);
  for (const Camera* view : sample) {
    const Camera coarse = with_about_pixels(*view, kSurveyRays / std::ssize(sample));
    add_seen_points(model.render_surface(coarse), view->pose.position, survey.points);
    survey.eyes.push_back(view->pose.position);
  }
  if (!survey.points.empty()) survey.distance = quantile(survey.points, 0.5, &Point::distance);
  survey.subject = middle_of_pictures(survey, framing.to_dataset(kModelCenter));
  return survey;
}

}  // namespace hashlight
