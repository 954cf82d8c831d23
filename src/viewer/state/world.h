// Levelling, scaling and measuring: the state of the World page, and what its tools do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "viewer/state/history.h"

namespace hashlight::viewer {

class Controls;

/// What the left button does on the World page.
enum class WorldTool : std::uint8_t {
  kNone,
  kGround,   ///< Three clicks give the ground.
  kHandles,  ///< A gizmo moves and turns the origin.
  kScale,    ///< Two clicks and a typed length give the scale.
  kMeasure,  ///< Each two clicks add a measurement.
};

struct World {
  /// As the user has asked for it. All points stay in the frame of the model's summary until the
  /// worker has followed.
  Undoable<WorldFrame> frame;
  Undoable<std::vector<Measurement>> measurements;
  int unit = 0;  ///< An index of `length_units`.

  WorldTool tool = WorldTool::kNone;
  std::vector<Vec3d> clicks;    ///< The points that the tool has so far.
  std::optional<Pose> dragged;  ///< Where the handles have taken the origin and its axes.
  std::string typed_length;

  void take_up(WorldTool other);
  bool takes_clicks() const { return tool != WorldTool::kNone && tool != WorldTool::kHandles; }
  bool asks_for_length() const { return tool == WorldTool::kScale && clicks.size() == 2; }
};

/// Takes up the tool, or puts it down if it is in use.
void toggle_world_tool(Controls& controls, WorldTool tool);
/// Gives the tool a point of the surface.
void add_world_click(Controls& controls, Vec3d point);
/// The origin and its axes. In a frame that is not level, they are only a start for the handles.
Pose ground_pose(const Controls& controls);
/// Makes `pose` the origin and the axes of a level frame.
void set_ground(Controls& controls, const Pose& pose);
/// The frame in which the two clicks are the typed length apart, if there is one.
std::optional<WorldFrame> typed_frame(const Controls& controls);
/// Takes that frame, and the unit that was typed.
void apply_typed_length(Controls& controls);
/// In the user's unit, once the frame has a scale.
std::string length_text(const Controls& controls, double length);

}  // namespace hashlight::viewer
