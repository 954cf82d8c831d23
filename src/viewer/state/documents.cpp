#include "viewer/state/documents.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/file.h"
#include "hashlight/files.h"
#include "session/safekeeping.h"
#include "video/moved_path.h"

namespace hashlight::viewer {

namespace fs = std::filesystem;

namespace {

void train_on(Controls& controls, const fs::path& scene, const SceneOptions& options) {
  controls.work.send(command::Open{{scene},
                                   options,
                                   command::Train{true, controls.splats.budget()},
                                   controls.work.model().left_out});
}

void send_open(Controls& controls, command::Open open) {
  controls.notice.reset();
  controls.wants_thumbnail = true;
  controls.work.send(std::move(open));
}

}  // namespace

void choose_file(Controls& controls, FileRequest request) {
  controls.chooser.emplace(std::move(request), controls.folder);
  if (controls.preferences.desktop_dialogs) controls.chooser->ask_desktop();
}

std::vector<fs::path> files_of(const ModelSummary& model) {
  std::vector<fs::path> files;
  if (!model.setup.snapshot.empty()) files.push_back(model.setup.snapshot);
  if (model.setup.scene) files.push_back(model.setup.scene->source);
  return files;
}

void open_files(Controls& controls, std::vector<fs::path> files) {
  send_open(controls,
            {.files = std::move(files), .options = controls.scene_options, .as_saved = true});
}

void reload_files(Controls& controls) {
  const ModelSummary& model = controls.work.model();
  send_open(
      controls,
      {.files = files_of(model), .options = controls.scene_options, .left_out = model.left_out});
}

FileRequest request_to_open(bool wants_folder, std::function<void(const fs::path&)> open) {
  return {.title = wants_folder ? "Open a folder" : "Open",
          .hint =
              "A scene's folder or camera file, a folder of photos, a video, a snapshot, "
              "splats, a mesh, an environment map, a camera path or a network config.",
          .accept = std::move(open),
          .wants_folder = wants_folder};
}

void choose_and_open(Controls& controls, bool wants_folder) {
  choose_file(controls, request_to_open(wants_folder, [&](const fs::path& file) {
                open_files(controls, {file});
              }));
}

void choose_scene_for_snapshot(Controls& controls) {
  const std::optional<PhotoSource>& source = controls.work.model().photo_source;
  const SceneOptions options = source ? source->options : controls.scene_options;
  choose_file(controls,
              {.title = "Where are the photos?",
               .hint = source && !source->is_there
                           ? fmt::format("They are no longer at {}.", source->scene.string())
                           : "The folder or camera file that the model was trained on.",
               .accept = [&controls,
                          options](const fs::path& scene) { train_on(controls, scene, options); },
               .wants_folder = true});
}

void train_on_noted_photos(Controls& controls) {
  const std::optional<PhotoSource>& source = controls.work.model().photo_source;
  if (!source || !source->is_there) return choose_scene_for_snapshot(controls);
  train_on(controls, source->scene, source->options);
}

void save_model(Controls& controls) {
  controls.send_kept_work();
  const fs::path& file = controls.work.status().own_file;
  if (file.empty()) return save_model_as(controls);
  controls.work.send(command::Save{{file, controls.with_optimizer}, controls.work.model().serial});
}

void save_model_as(Controls& controls) {
  controls.send_kept_work();
  const fs::path& own = controls.work.status().own_file;
  const fs::path unused = unused_snapshot_path(controls.folder / controls.work.model().name);
  choose_file(controls,
              {.title = "Save the model",
               .hint = "A snapshot holds the model and all work on it, but not the photos.",
               .extensions = {".hlight"},
               .suggestion = fs::absolute(own.empty() ? unused : own),
               .accept = [&, model = controls.work.model().serial](const fs::path& file) {
                 check_snapshot_writable(file);
                 controls.work.send(command::Save{{file, controls.with_optimizer}, model});
               }});
}

void quit(Controls& controls) {
  controls.chooser.reset();
  controls.show_shortcuts = false;
  controls.world.take_up(WorldTool::kNone);
  controls.send_kept_work();
  if (controls.work.status().job) controls.tell("quitting once this is done or cancelled");
  controls.work.send(command::Quit{});
}

void open_camera_path(Controls& controls, const fs::path& file) {
  const ModelSummary& model = controls.work.model();
  const CameraPath path = load_camera_path(file, model.framing, controls.work.scene(), model.frame);
  if (path.width > 0 && path.height > 0) {
    controls.video.width = path.width;
    controls.video.height = path.height;
  }
  if (path.frames_per_second > 0) controls.video.frames_per_second = path.frames_per_second;
  controls.path.replace(path);
  controls.path.mark_saved();
  controls.send_kept_work(/*is_edit=*/false);
  controls.path.seek(0);
  controls.page = Page::kPath;
}

void choose_and_open_camera_path(Controls& controls) {
  choose_file(controls,
              {.title = "Open a camera path",
               .hint = "A JSON file of Hashlight's, instant-ngp's or nerfstudio's.",
               .accept = [&](const fs::path& file) { open_camera_path(controls, file); }});
}

void save_camera_path_as(Controls& controls) {
  choose_file(controls, {.title = "Save the camera path",
                         .hint = "instant-ngp and --video_camera_path read this file too.",
                         .extensions = {".json"},
                         .suggestion = controls.work.model().name + "-path.json",
                         .accept = [&](const fs::path& file) {
                           const Output output{file, "the camera path", Output::Kind::kCameraPath};
                           check_outputs({&output, 1}, Sources::of(controls.work.model().setup));
                           save_camera_path(file, controls.path.get(),
                                            controls.work.model().framing);
                           controls.path.mark_saved();
                           controls.tell("saved " + file.string());
                         }});
}

void rescue_camera_path(Controls& controls, const ModelSummary& model) {
  if (!controls.path.unsaved() || autosave_folder().empty()) return;
  controls.attempt([&] {
    const fs::path file = autosave_folder() / (model.name + "-path.json");
    check_writable(file);
    save_camera_path(file, controls.path.get(), model.framing);
    print_message({Message::Kind::kNote, "kept the unsaved camera path as " + file.string()});
    controls.tell("kept the unsaved camera path under File > Recover");
  });
}

}  // namespace hashlight::viewer
