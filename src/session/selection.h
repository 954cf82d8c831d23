// A selection is a part of space, built up from outlines that the user drew over pictures. So the
// same one picks a field's cells or splats, and splats can keep out of it once it is erased. It is
// in the dataset's frame.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "core/json_node.h"
#include "hashlight/renderable.h"

namespace hashlight {

/// A shape in a picture, in pixels: a polygon, or with a radius the stroke of a brush.
struct Outline {
  std::vector<Vec2> points;
  float radius = 0;

  bool contains(Vec2 pixel) const;
};

/// How far into the picture an outline selects.
enum class Reach : std::uint8_t {
  kSurface,  ///< A thin layer at the visible surface.
  kInFront,  ///< What hangs before that layer, such as fog.
  kThrough,
};

/// What a camera sees within an outline.
struct Stencil {
  Camera camera;  ///< Its picture is just large enough for the outline.
  Outline outline;
  Reach reach = Reach::kThrough;
  DepthMap surface;  ///< Covers the picture at a lower resolution; empty for `Reach::kThrough`.

  /// `camera` is in the frame of `model`. Throws `Error` if the outline is not usable.
  static Stencil of(Renderable& model, const Camera& camera, Outline outline, Reach reach);
  bool contains(Vec3d point, double size) const;
};

struct Everything {};

enum class SelectMode : std::uint8_t { kReplace, kAdd, kSubtract, kInvert };

class Selection {
 public:
  using Shape = std::variant<Everything, Stencil, CropBox>;

  /// `SelectMode::kInvert` turns the selection over within the shape.
  void combine(SelectMode mode, Shape shape);
  /// If so it contains nothing. One that has shapes may still do so.
  bool empty() const { return steps_.empty(); }
  /// Whether it has the thing of this `size` whose centre is at `point`.
  bool contains(Vec3d point, double size = 0) const;

  nlohmann::json to_json() const;
  /// Throws `Error` if it is damaged.
  static Selection from_json(const JsonNode& list);

 private:
  struct Step {
    SelectMode mode;
    Shape shape;
  };
  std::vector<Step> steps_;
};

}  // namespace hashlight
