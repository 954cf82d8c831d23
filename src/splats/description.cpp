#include "splats/description.h"

#include <algorithm>

#include "math/rotation.h"
#include "math/scalar.h"

namespace hashlight::splats {
namespace {

/// The median of `measure` over a sample of the splats; 0 if there are none.
template <typename Measure>
double median_over(const std::vector<Splat>& splats, const Measure& measure) {
  std::vector<double> values;
  for (std::size_t i = 0; i < splats.size(); i += splats.size() / 10'000 + 1) {
    values.push_back(measure(splats[i].shape.position.as<double>()));
  }
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

Description Description::guessed(const SplatCloud& cloud, const Scene* scene, Vec3d up) {
  Description found{.record = TrainingRecord::unknown()};
  if (scene != nullptr && !scene->frames.empty()) {
    found.framing = scene->framing;
    found.home_view = scene->frames.front().camera;
    found.crop = scene->crop;
    return found;
  }
  // Medians are not misled by a far shell or by strays.
  const Vec3d center{median_over(cloud.splats, [](Vec3d p) { return p.x; }),
                     median_over(cloud.splats, [](Vec3d p) { return p.y; }),
                     median_over(cloud.splats, [](Vec3d p) { return p.z; })};
  const double spread = median_over(cloud.splats, [&](Vec3d p) { return length(p - center); });
  const double radius = spread > 1e-6 ? spread : 1;
  const double scale = 0.25 / radius;
  found.framing = {.scale = scale, .offset = center * -scale + 0.5, .up = up};
  const Vec3d back = normalize(up - rotation_with_z(up, {0, 0.6, 0.8}).y * 3);
  found.home_view = {{1280, 720, 900, 900, 640, 360},
                     {rotation_with_z(back, up), center + back * (3 * radius)}};
  return found;
}

float Description::near() const {
  // The original model's 0.2 would hide all of a scene whose units are large.
  return static_cast<float>(lesser(0.2, 0.05 / framing.scale));
}

CropBox bounds_of(const std::vector<Splat>& splats) {
  if (splats.empty()) return {};
  Vec3 low = splats.front().shape.position, high = low;
  for (const Splat& splat : splats) {
    const float reach = 2 * std::exp(max_component(splat.shape.log_scale));
    const Vec3 a = splat.shape.position - reach, b = splat.shape.position + reach;
    low = {lesser(low.x, a.x), lesser(low.y, a.y), lesser(low.z, a.z)};
    high = {greater(high.x, b.x), greater(high.y, b.y), greater(high.z, b.z)};
  }
  const Vec3d size = (high - low).as<double>();
  return {.center = (low + high).as<double>() / 2, .size = size + greater(length(size) / 5, 1e-3)};
}

}  // namespace hashlight::splats
