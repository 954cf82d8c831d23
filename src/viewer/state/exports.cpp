#include "viewer/state/exports.h"

#include <fmt/format.h>

#include "core/fail.h"
#include "core/file.h"
#include "hashlight/files.h"
#include "hashlight/view_files.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

using Path = std::filesystem::path;
using ViewFile = Path job::Screenshots::Files::*;

/// A large picture reports its progress this many times.
constexpr int kExportBands = 50;

/// Writes `file` as the given `part` of the current view.
void start_screenshot(Controls& controls, ViewFile part, const Path& file,
                      const RenderOptions& options) {
  const PictureSettings& picture = controls.picture;
  job::Screenshots::Files view{
      controls.navigation.camera(picture.width, picture.height, controls.lens())};
  view.*part = file;
  controls.work.start(job::Screenshots{
      .views = {view},
      .refined = false,
      .render = options,
      .background = picture.transparent ? std::nullopt : std::optional(controls.background),
      .bands = kExportBands});
}

void export_surface(Controls& controls, const std::string& what, const char* hint, ViewFile part,
                    std::vector<std::string> extensions) {
  const auto accept = [&controls, part](const Path& file) {
    check_writable(file);
    start_screenshot(controls, part, file, {.step_scale = kStepScaleForNormals});
  };
  choose_file(controls, {.title = "Export " + what,
                         .hint = hint,
                         .extensions = std::move(extensions),
                         .suggestion = fmt::format("{}-{}.exr", controls.work.model().name, what),
                         .accept = accept});
}

job::SaveVideo video_job(const Controls& controls, const Path& file) {
  VideoOptions options = controls.video;
  options.render = controls.options_for_export(options.render.samples_per_pixel);
  options.render.aperture = 0;  // The keys have their own.
  options.background = controls.background;
  return {file, controls.path.get(), options};
}

}  // namespace

void export_picture(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_picture_writable(file);
    start_screenshot(controls, &job::Screenshots::Files::picture, file,
                     controls.options_for_export(controls.picture.samples_per_pixel));
  };
  choose_file(controls, {.title = "Export a picture",
                         .hint = fmt::format("The current view in {} × {} pixels, as .png or .exr.",
                                             controls.picture.width, controls.picture.height),
                         .extensions = {".png", ".exr"},
                         .suggestion = controls.work.model().name + ".png",
                         .accept = accept});
}

void export_depth(Controls& controls) {
  export_surface(controls, "depth",
                 "In the world's units, or as .png in thousandths; 0 is no surface.",
                 &job::Screenshots::Files::depth, {".exr", ".png", ".npy"});
}

void export_normals(Controls& controls) {
  export_surface(controls, "normals", "In the world's axes; 0 where there is no surface.",
                 &job::Screenshots::Files::normals, {".exr"});
}

void export_video(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    const job::SaveVideo job = video_job(controls, file);
    check_video_writable(file, job.options);
    controls.path.set_playing(false);
    controls.work.start(job);
  };
  choose_file(
      controls,
      {.title = "Export a video",
       .hint = "A video as .mp4, .mov or .mkv, or numbered frames as .png or .exr.",
       .extensions = {".mp4", ".mov", ".mkv", ".png", ".exr"},
       .suggestion = controls.work.model().name + ".mp4",
       .accept = accept,
       .written = [&controls](const Path& file) { return video_job(controls, file).files(); }});
}

void export_for_instant_ngp(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_snapshot_writable(file);
    controls.work.start(job::SaveSnapshot{file});
  };
  choose_file(controls, {.title = "Export for instant-ngp",
                         .hint = "A snapshot that instant-ngp opens.",
                         .extensions = {".ingp", ".msgpack"},
                         .suggestion = controls.work.model().name + ".ingp",
                         .accept = accept});
}

void export_cameras(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_writable(file);
    controls.work.start(job::SaveCameras{file});
  };
  choose_file(controls,
              {.title = "Export the cameras",
               .hint = "As training has refined them: a transforms.json, or a TUM trajectory.",
               .extensions = {".json", ".tum"},
               .suggestion = controls.work.model().name + "-cameras.json",
               .accept = accept});
}

void export_colmap_model(Controls& controls) {
  const auto accept = [&controls](const Path& folder) {
    if (!is_directory(folder)) fail("{}: is no folder; choose one", folder.string());
    const Path model = unused_path(folder / (controls.work.model().name + "-colmap"), "");
    controls.work.start(job::SaveCameras{model / ""});
  };
  choose_file(controls, {.title = "Export a COLMAP model into a folder",
                         .hint = "It gets a new folder with the refined cameras, the sparse points "
                                 "and a link to the photos.",
                         .accept = accept,
                         .wants_folder = true});
}

void score_held_out_photos(Controls& controls) {
  controls.work.start(job::Evaluate{.background = controls.background});
}

}  // namespace hashlight::viewer
