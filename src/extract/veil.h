// A radiance field explains something shiny as a thin veil with the reflections behind it, and its
// depth is that of the reflections. Around a cut-out object there is no fog to mistake for a veil.
#pragma once

#include <span>

#include "extract/rendered_view.h"
#include "mesh/surface.h"

namespace hashlight {

/// The logarithm of the least density that counts as a veil.
inline constexpr float kVeilDensity = 1;
/// For `Voting`, so that the few views that see through a hole in the veil are outvoted.
inline constexpr float kVeiledHiddenWeight = 0.02F;

/// Brings each view's depths forward to `veil`, within the outline that the view has.
void stop_at(const Surface& veil, std::span<RenderedView> views);

}  // namespace hashlight
