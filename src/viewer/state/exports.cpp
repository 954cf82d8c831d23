#include "viewer/state/exports.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/file.h"
#include "hashlight/camera_file.h"
#include "hashlight/files.h"
#include "hashlight/view_files.h"
#include "viewer/cameras.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

using Path = std::filesystem::path;

/// Calls `render` with bands of `camera` from the top, so that a large picture reports progress.
template <typename Render>
void for_each_band(const Camera& camera, const OnProgress& progress, Render render) {
  const int count = std::min(camera.intrinsics.height, 50);
  for (int band = 0; band < count; ++band) {
    progress("rendering", 1.0 * band / count);
    render(band_of(camera, band, count).camera);
  }
  progress("writing", 1);
}

template <typename T>
void append(std::vector<T>& whole, const std::vector<T>& part) {
  whole.insert(whole.end(), part.begin(), part.end());
}

Camera picture_camera(const Controls& controls) {
  return controls.navigation.camera(controls.picture.width, controls.picture.height,
                                    controls.lens());
}

void start_writing(Controls& controls, const Path& file,
                   std::function<void(Testbed&, const OnProgress&)> write) {
  controls.work.start_job(
      "Writing " + file.filename().string(),
      [file, write = std::move(write)](Testbed& testbed, const OnProgress& progress) {
        write(testbed, progress);
        return "wrote " + file.string();
      });
}

void export_surface(Controls& controls, const std::string& what, const char* hint,
                    void (*save)(const Path&, const SurfaceMap&)) {
  const auto accept = [&controls, save](const Path& file) {
    check_writable(file);
    const Camera camera = picture_camera(controls);
    start_writing(controls, file, [=](Testbed& testbed, const OnProgress& progress) {
      SurfaceMap surface{camera.intrinsics.width, camera.intrinsics.height};
      for_each_band(camera, progress, [&](const Camera& band) {
        const SurfaceMap rows = testbed.render_surface(band, {.step_scale = kStepScaleForNormals});
        append(surface.depths, rows.depths);
        append(surface.points, rows.points);
        append(surface.normals, rows.normals);
      });
      save(file, surface);
    });
  };
  choose_file(controls, {.title = "Export " + what,
                         .hint = hint,
                         .extensions = {".exr"},
                         .suggestion = fmt::format("{}-{}.exr", controls.work.model().name, what),
                         .accept = accept});
}

}  // namespace

void export_picture(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_picture_writable(file);
    const Camera camera = picture_camera(controls);
    const RenderOptions options = controls.options_for_export(controls.picture.samples_per_pixel);
    const auto background =
        controls.picture.transparent ? std::nullopt : std::optional(controls.background);
    start_writing(controls, file, [=](Testbed& testbed, const OnProgress& progress) {
      Picture picture{camera.intrinsics.width, camera.intrinsics.height};
      for_each_band(camera, progress, [&](const Camera& band) {
        append(picture.pixels, testbed.render(band, options).pixels);
      });
      save_picture(file, picture, background);
    });
  };
  choose_file(controls, {.title = "Export a picture",
                         .hint = fmt::format("The current view in {} × {} pixels, as .png or .exr.",
                                             controls.picture.width, controls.picture.height),
                         .extensions = {".png", ".exr"},
                         .suggestion = controls.work.model().name + ".png",
                         .accept = accept});
}

void export_depth(Controls& controls) {
  export_surface(controls, "depth", "In the dataset's units; 0 where there is no surface.",
                 save_depth);
}

void export_normals(Controls& controls) {
  export_surface(controls, "normals", "In the dataset's axes; 0 where there is no surface.",
                 save_normals);
}

void export_video(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    VideoOptions options = controls.video;
    options.render = controls.options_for_export(options.render.samples_per_pixel);
    options.render.aperture = 0;  // The keys have their own.
    options.background = controls.background;
    check_video_writable(file, options);
    controls.path.set_playing(false);
    start_writing(
        controls, file,
        [=, path = controls.path.get()](Testbed& testbed, const OnProgress& progress) mutable {
          options.progress = progress;
          render_video(testbed, path, file, options);
        });
  };
  choose_file(controls,
              {.title = "Export a video",
               .hint = "A video as .mp4, .mov or .mkv, or numbered frames as .png or .exr.",
               .extensions = {".mp4", ".mov", ".mkv", ".png", ".exr"},
               .suggestion = controls.work.model().name + ".mp4",
               .accept = accept,
               .first_written = [](const Path& file) { return frame_file(file, 0); }});
}

void export_for_instant_ngp(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_snapshot_writable(file);
    start_writing(controls, file,
                  [file](Testbed& testbed, const OnProgress&) { testbed.save_snapshot(file); });
  };
  // A model that has no such form is refused before the user has to think of a name.
  const std::string name = controls.work.model().name + ".ingp";
  controls.work.ask(
      [name](Testbed& testbed) {
        check_snapshot_format(name, testbed);
        return Path(name);
      },
      [&controls, accept](const Path& suggestion) {
        choose_file(controls, {.title = "Export for instant-ngp",
                               .hint = "A snapshot that instant-ngp opens.",
                               .extensions = {".ingp", ".msgpack"},
                               .suggestion = suggestion,
                               .accept = accept});
      });
}

void export_cameras(Controls& controls) {
  const auto accept = [&controls](const Path& file) {
    check_writable(file);
    start_writing(
        controls, file,
        [file, scene = controls.work.model().setup.scene](Testbed& testbed, const OnProgress&) {
          save_cameras(file, *scene, testbed);
        });
  };
  choose_file(controls, {.title = "Export the cameras",
                         .hint = "As training has refined them, in the form of transforms.json.",
                         .extensions = {".json"},
                         .suggestion = controls.work.model().name + "-cameras.json",
                         .accept = accept});
}

void score_held_out_photos(Controls& controls) {
  controls.work.start_job("Scoring", [scene = controls.work.model().setup.scene,
                                      background = controls.background](
                                         Testbed& testbed, const OnProgress& progress) {
    std::vector<View> views;
    for (const Frame* frame : held_out_frames(*scene)) {
      views.push_back({frame->image, frame->camera, &frame->photo});
    }
    const Score mean = evaluate(testbed, views, {kCarefulRender, background, progress}).mean;
    return fmt::format("{} held-out photos{}: PSNR {:.2f} dB, SSIM {:.3f}", views.size(),
                       testbed.crop() ? ", against the cropped model" : "", mean.psnr, mean.ssim);
  });
}

}  // namespace hashlight::viewer
