#include "viewer/state/world.h"

#include "camera/world_frame.h"
#include "math/rotation.h"
#include "viewer/state/controls.h"
#include "viewer/state/lengths.h"

namespace hashlight::viewer {
namespace {

/// The side of the plane that the user looks at is up, and the origin stays under the subject.
void stand_on_clicks(Controls& controls) {
  const std::vector<Vec3d> clicks = std::exchange(controls.world.clicks, {});
  const Vec3d one = clicks[1] - clicks[0], other = clicks[2] - clicks[0];
  if (!(length(cross(normalize(one), normalize(other))) > 0.05)) {
    return controls.tell("those points lie on a line; click three that form a wide triangle", true);
  }
  Vec3d up = normalize(cross(one, other));
  if (dot(up, controls.navigation.pose().position - clicks[0]) < 0) up = -up;
  const Vec3d subject = ground_pose(controls).position;
  controls.world.frame.edit() =
      standing_on(controls.work.model().frame, subject - up * dot(subject - clicks[0], up), up);
  controls.world.take_up(WorldTool::kNone);
}

}  // namespace

void World::take_up(WorldTool other) {
  tool = other;
  clicks.clear();
  dragged.reset();
  typed_length.clear();
}

void toggle_world_tool(Controls& controls, WorldTool tool) {
  controls.world.take_up(controls.world.tool == tool ? WorldTool::kNone : tool);
  controls.page = Page::kWorld;
}

void add_world_click(Controls& controls, Vec3d point) {
  World& world = controls.world;
  if (!world.takes_clicks() || world.asks_for_length()) return;
  if (!world.clicks.empty() && world.clicks.back() == point) return;  // A double-click.
  world.clicks.push_back(point);
  if (world.tool == WorldTool::kGround && world.clicks.size() == 3) stand_on_clicks(controls);
  if (world.tool == WorldTool::kMeasure && world.clicks.size() == 2) {
    world.measurements.edit().push_back({world.clicks[0], world.clicks[1]});
    world.clicks.clear();
  }
}

Pose ground_pose(const Controls& controls) {
  if (controls.work.model().frame.is_level) return {};
  return {turn_between({0, 0, 1}, controls.navigation.up()), controls.navigation.target()};
}

void set_ground(Controls& controls, const Pose& pose) {
  const Similarity to_pose = inverse(Similarity{pose.rotation, 1, pose.position});
  controls.world.frame.edit() = {to_pose * controls.work.model().frame.from_dataset, true};
}

std::optional<WorldFrame> typed_frame(const Controls& controls) {
  const World& world = controls.world;
  const std::optional<TypedLength> typed = parse_length(world.typed_length, world.unit);
  if (!typed) return std::nullopt;
  const WorldFrame& frame = controls.work.model().frame;
  const double scale =
      frame.from_dataset.scale * typed->metres / length(world.clicks[1] - world.clicks[0]);
  if (scale < kLeastWorldScale || scale > kMostWorldScale) return std::nullopt;
  return with_scale(frame, scale);
}

void apply_typed_length(Controls& controls) {
  World& world = controls.world;
  const std::optional<WorldFrame> frame = typed_frame(controls);
  if (!frame) return;
  world.frame.edit() = *frame;
  world.unit = parse_length(world.typed_length, world.unit).value().unit;
  world.take_up(WorldTool::kNone);
}

std::string length_text(const Controls& controls, double length) {
  const bool has_unit = is_scaled(controls.work.model().frame);
  return length_text(length, has_unit ? std::optional(controls.world.unit) : std::nullopt);
}

}  // namespace hashlight::viewer
