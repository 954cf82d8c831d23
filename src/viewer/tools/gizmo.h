// Handles to drag in the view. Each returns the result of this frame's drag, if there is one.
#pragma once

#include <optional>

#include "viewer/state/controls.h"
#include "viewer/tools/overlay.h"
#include "viewer/tools/pointer.h"

namespace hashlight::viewer {

inline constexpr ImU32 kAxisColors[] = {IM_COL32(245, 90, 90, 255), IM_COL32(110, 220, 100, 255),
                                        IM_COL32(90, 150, 255, 255)};
inline constexpr Vec3d kUnitAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// Arrows along the axes of `pose`, or rings about them.
std::optional<Pose> pose_gizmo(const Pose& pose, GizmoMode mode, const Overlay& overlay,
                               Pointer& pointer);

/// A dot on each face, which moves that face alone. No side gets shorter than `shortest`.
std::optional<CropBox> face_gizmo(const CropBox& box, double shortest, const Overlay& overlay,
                                  Pointer& pointer);

}  // namespace hashlight::viewer
