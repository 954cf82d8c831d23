#include "extract/paint.h"

#include "device/parallel.h"
#include "extract/views.h"
#include "hashlight/evaluation.h"
#include "image/photo.h"

namespace hashlight {
namespace {

constexpr float kMaxColorSide = 2048;

/// Adds the picture's bilinear colour at a place to `sum`.
void add_sample(const Picture& picture, Vec2 place, float weight, Rgba& sum) {
  const float x = clamp(place.x - 0.5F, 0.0F, picture.width - 1.0F);
  const float y = clamp(place.y - 0.5F, 0.0F, picture.height - 1.0F);
  const auto left = static_cast<int>(x);
  const auto top = static_cast<int>(y);
  for (const int down : {0, 1}) {
    for (const int right : {0, 1}) {
      const float share = weight * std::abs(left + 1 - right - x) * std::abs(top + 1 - down - y);
      const Rgba& pixel = picture.pixels[lesser(top + down, picture.height - 1) * picture.width +
                                         lesser(left + right, picture.width - 1)];
      sum = {sum.rgb + pixel.rgb * share, sum.alpha + pixel.alpha * share};
    }
  }
}

/// How much a view's pixel says about a point. It is 0 if something else shows there, and is high
/// for a near view from the front.
float view_weight(const RenderedView& view, const SurfacePoint& point, Vec3 seen, float tolerance) {
  const Pinhole& pinhole = view.pinhole();
  const int pixel = pinhole.pixel_at(seen);
  if (pixel < 0) return 0;
  const float match = 1 - std::abs(view.depth(pixel) - seen.z) * view.facing(pixel) / tolerance;
  if (!(match > 0)) return 0;
  const float cosine = dot(point.normal, normalize(pinhole.position - point.position));
  // Views fade out at their borders, which would otherwise show as seams.
  const float border = lesser(lesser(seen.x, pinhole.width - seen.x) / pinhole.width,
                              lesser(seen.y, pinhole.height - seen.y) / pinhole.height);
  return match * lesser(20 * border, 1.0F) * square(square(greater(cosine, 0.05F))) /
         square(seen.z);
}

}  // namespace

std::vector<Srgb8> Painter::paint(std::span<const SurfacePoint> points, float spacing,
                                  const Stage& stage) const {
  // Colours are premultiplied, so alpha sums the weights.
  auto sums = large_vector<Rgba>(points.size());
  for (std::size_t index = 0; index < views.size(); ++index) {
    stage.reach(index, views.size());
    const RenderedView& view = views[index];
    const float most = kMaxColorSide / greater(view.pinhole().width, view.pinhole().height);
    const float zoom = std::min({1 / spacing, view.photo_zoom(), most});
    const Picture picture = field.render(rescaled(view.camera(), zoom), kFastRender);
    parallel_for(points.size(), 1 << 12, [&](std::size_t i) {
      const Vec3 seen = view.pinhole().project(points[i].position);
      const float weight = view_weight(view, points[i], seen, tolerance);
      if (weight > 0) add_sample(picture, Vec2{seen.x, seen.y} * zoom, weight, sums[i]);
    });
  }

  // What no view sees gets the network's colour, as if looked at head-on.
  const auto unseen =
      parallel_collect<std::size_t>(sums.size(), 1 << 15, [&](std::size_t i, auto& list) {
        if (sums[i].alpha < 1e-30F) list.push_back(i);
      });
  std::vector<Vec3d> places;
  std::vector<Vec3> directions;
  for (const std::size_t i : unseen) {
    places.push_back(region.to_dataset(points[i].position));
    directions.push_back(region.axes.as<float>() * -points[i].normal);
  }
  const std::vector<Vec3> guesses = field.colors(places, directions);
  for (std::size_t i = 0; i < unseen.size(); ++i) sums[unseen[i]] = {guesses[i], 1};

  auto colors = large_vector<Srgb8>(points.size());
  parallel_for(colors.size(), 1 << 15, [&](std::size_t i) {
    const auto [r, g, b] = sums[i].rgb / sums[i].alpha;
    colors[i] = {quantize<std::uint8_t>(r), quantize<std::uint8_t>(g), quantize<std::uint8_t>(b)};
  });
  return colors;
}

}  // namespace hashlight
