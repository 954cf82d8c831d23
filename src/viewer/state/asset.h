// Making an asset that can be relit, looking at it, and writing it.
#pragma once

#include "viewer/state/controls.h"

namespace hashlight::viewer {

void make_asset(Controls& controls);
void toggle_asset(Controls& controls);
void show_next_asset_map(Controls& controls);
void choose_asset_light(Controls& controls);
/// Asks for a file, then starts a job.
void export_asset(Controls& controls, const std::shared_ptr<const Asset>& asset);

}  // namespace hashlight::viewer
