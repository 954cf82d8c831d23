// From the files on the command line to loaded scenes.
#pragma once

#include "cli/options.h"
#include "hashlight/files.h"
#include "session/open_model.h"

namespace hashlight {

/// Sorts the files by kind. With neither a scene nor a snapshot among them, takes the demo scene.
Inputs choose_inputs(const Options& options);

/// `open_scene` with a progress bar, beside any listener of `options`. Returns null for an empty
/// path.
std::shared_ptr<const Scene> read_scene(const std::filesystem::path& path, SceneOptions options,
                                        CaptureOptions capture = {});

/// Opens the file of --test_transforms or --screenshot_transforms, whose masks mean what those of
/// `scene` do. Returns null for an empty path.
std::shared_ptr<const Scene> read_cameras(const std::filesystem::path& path, const Options& options,
                                          const Scene* scene, bool photos_optional);

/// Loads the scene and the model, and applies the flags that are stated against the model's frame.
OpenModel open_model(const Inputs& inputs, const Options& options);

/// A preset or a config file as one line of JSON, with its parents and the overrides applied.
std::string resolved_config(const std::string& network, std::span<const std::string> overrides);

}  // namespace hashlight
