#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "hashlight/camera.h"
#include "hashlight/render.h"
#include "viewer/display/mark.h"
#include "viewer/display/theme.h"

namespace hashlight::viewer {

/// How something looks where the model is in front of it.
enum class Behind : std::uint8_t {
  kHidden,
  kFaint,  ///< For what must be found there.
  kDim,    ///< For what must be grabbed there.
};

/// Draws things of the user's frame into the picture. Those that are given by points in space
/// become marks, which the model hides; those that are given by places on screen lie over it.
/// Places on screen are in Dear ImGui's units.
class Overlay {
 public:
  /// `camera` is that of the picture in `area`, in any size. It adds to `marks`, and sorts them
  /// from back to front in the end.
  Overlay(const Camera& camera, const Area& area, std::vector<Mark>& marks);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  const Area& area() const { return area_; }
  /// Of the size of `area`.
  const Camera& camera() const { return camera_; }
  const Pose& eye() const { return camera_.pose; }
  /// Nothing for a point behind the camera.
  std::optional<Vec2> project(Vec3d point) const;
  /// The length at `point` that looks this long on screen.
  double length_at(Vec3d point, float on_screen) const;
  /// A camera of one pixel, which sees what is shown at `place`.
  Camera camera_at(Vec2 place) const;

  void line(Vec3d from, Vec3d to, ImU32 color, float thickness = 1,
            Behind behind = Behind::kHidden) const;
  void box(const CropBox& box, ImU32 color, float thickness = 1,
           Behind behind = Behind::kHidden) const;
  /// A pyramid for a camera that sees `half_size` one unit ahead, with a mark on its top edge.
  void frustum(const Pose& pose, Vec2 half_size, double depth, ImU32 color, Behind behind) const;
  /// A dot with a dark rim.
  void point(Vec3d at, float radius, ImU32 color, Behind behind) const;
  /// One of a swarm, for something of this `size` whose centre may lie just under the surface.
  void speck(Vec3d at, double size, ImU32 color) const;
  void dot(Vec2 place, float radius, ImU32 color) const;
  /// `anchor` is the point of the label, from (0, 0) to (1, 1), that lies at `place`.
  void label(Vec2 place, Vec2 anchor, const std::string& text) const;

 private:
  Vec3 to_camera(Vec3d point) const;
  /// As the end of a `Mark`; nothing if it is behind the camera.
  std::optional<Vec3> to_mark(Vec3d point) const;
  Vec3 to_picture(Vec3 local) const;

  Camera camera_;
  Area area_;
  ImDrawList* list_;
  std::vector<Mark>& marks_;
};

inline float distance_between(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

}  // namespace hashlight::viewer
