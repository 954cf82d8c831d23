// Opening and saving models and camera paths, with the dialogs that lead there.
#pragma once

#include <filesystem>
#include <vector>

#include "viewer/state/controls.h"

namespace hashlight::viewer {

/// Shows the file dialog.
void choose_file(Controls& controls, FileRequest request);

/// What the model was opened from.
std::vector<std::filesystem::path> files_of(const ModelSummary& model);
/// A snapshot's own photos are loaded as they were when it was saved.
void open_files(Controls& controls, std::vector<std::filesystem::path> files);
/// Opens the model's files again, with the settings for loading that the controls have now.
void reload_files(Controls& controls);
FileRequest request_to_open(bool wants_folder,
                            std::function<void(const std::filesystem::path&)> open);
void choose_and_open(Controls& controls, bool wants_folder);
/// Asks for the photos of a snapshot that was opened alone, and trains on with them.
void choose_scene_for_snapshot(Controls& controls);
/// The same with the photos that the snapshot has noted. It asks only if they are not found.
void train_on_noted_photos(Controls& controls);

/// Asks for a name only the first time.
void save_model(Controls& controls);
void save_model_as(Controls& controls);
void quit(Controls& controls);

void open_camera_path(Controls& controls, const std::filesystem::path& file);
void choose_and_open_camera_path(Controls& controls);
void save_camera_path_as(Controls& controls);
/// Puts an unsaved path, which belongs to `model`, into the autosave folder.
void rescue_camera_path(Controls& controls, const ModelSummary& model);

}  // namespace hashlight::viewer
