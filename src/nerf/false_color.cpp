#include "nerf/false_color.h"

#include <algorithm>

#include "image/each_pixel.h"
#include "image/palette.h"

namespace hashlight {
namespace {

class ModePainter {
 public:
  ModePainter(const FramePlan& plan, const Framing& framing, Renderer& renderer, Sampler& sampler)
      : plan_(plan), framing_(framing), renderer_(renderer), sampler_(sampler) {}

  /// Near is bright, and the scene's centre is in the middle of the scale.
  Picture depth() {
    const float middle = std::max(length(plan_.camera.position - 0.5F), 0.25F);
    return on_surface([&](const SurfaceMap& map, std::size_t i) {
      return heat(squash(3 * std::log(middle / (map.depths[i] * framing_.scale))));
    });
  }

  Picture normals() {
    return on_surface(
        [](const SurfaceMap& map, std::size_t i) { return map.normals[i] * 0.5F + 0.5F; });
  }

  /// Red, green and blue grow along the dataset's x, y and z.
  Picture positions() {
    const Vec3d center = framing_.to_dataset({0.5, 0.5, 0.5});
    return on_surface([&](const SurfaceMap& map, std::size_t i) {
      return each(((map.points[i] - center) * (5 * framing_.scale)).as<float>(), squash);
    });
  }

  Picture opacity() {
    const Picture frame = renderer_.measures(plan_);
    return paint([&](Vec2, std::size_t i) { return Rgba{Vec3{} + frame.pixels[i].alpha, 1}; });
  }

  /// The scale is logarithmic, and ends at 255 samples.
  Picture cost() {
    const Picture frame = renderer_.measures(plan_);
    return paint([&](Vec2, std::size_t i) {
      return Rgba{heat(std::log2(1 + RayMeasures::unpack(frame.pixels[i]).samples) / 8), 1};
    });
  }

  /// As a slab a few steps thick would look.
  Picture slice() {
    const Samples plane = samples([&](Vec2 pixel) {
      const Ray ray = plan_.camera.ray_in_camera(pixel);
      return ray.exists() ? plan_.distance_to_focus(ray) : 0;
    });
    const std::vector<float> densities = sampler_.densities(plane.points);
    const std::vector<Vec3> colors = sampler_.colors(plane.points, plane.directions);
    return scatter(plane, [&](std::size_t i) {
      return Segment::of({colors[i], densities[i] * 8 * kBaseStep}).rgba();
    });
  }

  /// Orange for positive values, blue for negative ones.
  Picture activation() {
    const Picture frame = renderer_.measures(plan_);
    std::size_t index = 0;
    const Samples surface =
        samples([&](Vec2) { return RayMeasures::unpack(frame.pixels[index++]).distance; });
    const std::vector<float> values = sampler_.activations(
        surface.points, surface.directions, plan_.options.layer, plan_.options.neuron);
    return scatter(surface, [&](std::size_t i) {
      const Vec3 hue = values[i] > 0 ? Vec3{0.9F, 0.5F, 0.05F} : Vec3{0.05F, 0.5F, 0.9F};
      return Rgba{hue * (2 * squash(3 * std::abs(values[i])) - 1) + 0.1F, 1};
    });
  }

  /// Lit cubes, in a colour for each cascade.
  Picture occupancy() {
    const OccupancyShape& shape = sampler_.shape();
    const std::vector<Clearance> clearance = sampler_.clearance();
    const Marcher marcher{Stepper::of(0.2F, framing_.extent), shape, clearance.data()};
    return paint([&](Vec2 pixel, std::size_t) {
      const Ray ray = plan_.camera.ray_through(pixel);
      const RayPath path = marcher.enter(ray, 0, plan_.crop.span(ray));
      PathCursor cursor;
      if (!marcher.seek(path, cursor)) return Rgba{};
      const CellPoint hit = shape.locate(ray.at(marcher.sample(path, cursor.step).distance));
      // The ray came in through the face that is nearest behind it.
      const auto behind = [](float at, float direction) {
        return (direction > 0 ? at - std::floor(at) : std::ceil(at) - at) / speed(direction);
      };
      const Vec3 walls{behind(hit.at.x, ray.direction.x), behind(hit.at.y, ray.direction.y),
                       behind(hit.at.z, ray.direction.z)};
      const float nearest = min_component(walls);
      const float light = nearest == walls.y ? 1 : (nearest == walls.x ? 0.75F : 0.55F);
      return Rgba{heat(0.9F - 0.11F * static_cast<float>(hit.cascade)) * light, 1};
    });
  }

 private:
  /// A point on the ray of some of the pixels, in the dataset's frame.
  struct Samples {
    std::vector<std::size_t> pixels;
    std::vector<Vec3d> points;
    std::vector<Vec3> directions;
  };

  const Intrinsics& size() const { return plan_.camera.intrinsics; }
  Picture blank() const {
    return {size().width, size().height,
            std::vector<Rgba>(std::size_t{1} * size().width * size().height)};
  }

  template <typename Shade>
  Picture paint(const Shade& shade) const {
    Picture picture = blank();
    each_pixel(picture, [&](Vec2 pixel, std::size_t i) { picture.pixels[i] = shade(pixel, i); });
    return picture;
  }

  template <typename Shade>
  Picture on_surface(const Shade& shade) {
    const SurfaceMap map = renderer_.surface(plan_);
    return paint([&](Vec2, std::size_t i) {
      return map.depths[i] > 0 ? Rgba{shade(map, i), 1} : Rgba{};
    });
  }

  /// Asks `distance_of(pixel)` in the pixels' order, and leaves out those for which it is 0.
  template <typename DistanceOf>
  Samples samples(const DistanceOf& distance_of) const {
    const Mat3 to_dataset = transpose(framing_.rotation).as<float>();
    Samples found;
    for (int i = 0; i < size().width * size().height; ++i) {
      const auto [y, x] = std::div(i, size().width);
      const Vec2 pixel{x + 0.5F, y + 0.5F};
      const float distance = distance_of(pixel);
      if (!(distance > 0)) continue;
      const Ray ray = plan_.camera.ray_through(pixel);
      found.pixels.push_back(i);
      found.points.push_back(framing_.to_dataset(ray.at(distance).as<double>()));
      found.directions.push_back(to_dataset * ray.direction);
    }
    return found;
  }

  template <typename Shade>
  Picture scatter(const Samples& found, const Shade& shade) const {
    Picture picture = blank();
    for (std::size_t i = 0; i < found.pixels.size(); ++i)
      picture.pixels[found.pixels[i]] = shade(i);
    return picture;
  }

  const FramePlan& plan_;
  const Framing& framing_;
  Renderer& renderer_;
  Sampler& sampler_;
};

}  // namespace

Picture draw_mode(const FramePlan& plan, const Framing& framing, Renderer& renderer,
                  Sampler& sampler) {
  ModePainter painter(plan, framing, renderer, sampler);
  switch (plan.options.mode) {
    case RenderMode::kDepth:
      return painter.depth();
    case RenderMode::kNormals:
      return painter.normals();
    case RenderMode::kPositions:
      return painter.positions();
    case RenderMode::kOpacity:
      return painter.opacity();
    case RenderMode::kCost:
      return painter.cost();
    case RenderMode::kSlice:
      return painter.slice();
    case RenderMode::kOccupancy:
      return painter.occupancy();
    case RenderMode::kActivation:
      return painter.activation();
    default:
      return renderer.colors(plan);
  }
}

}  // namespace hashlight
