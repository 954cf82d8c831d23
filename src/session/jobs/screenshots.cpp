#include "session/jobs/screenshots.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "camera/sub_camera.h"
#include "core/background_writes.h"
#include "core/fail.h"
#include "core/names.h"
#include "hashlight/view_files.h"
#include "image/depth_files.h"

namespace hashlight::job {
namespace {

/// The one camera through which all files of a view are rendered.
Camera camera_for(const Screenshots& job, const Renderable& model, const Camera& given) {
  // Corrections are found by the camera as it was loaded, so they come before resizing.
  const Camera camera = job.refined ? model.refined(given) : given;
  if (!job.width && !job.height) return camera;
  const double aspect = static_cast<double>(camera.intrinsics.width) / camera.intrinsics.height;
  const auto pixels = [](double length) {
    return std::max(1, static_cast<int>(std::lround(length)));
  };
  return pinhole_view(camera, job.width ? *job.width : pixels(*job.height * aspect),
                      job.height ? *job.height : pixels(*job.width / aspect));
}

template <typename T>
void append_rows(std::vector<T>& whole, const std::vector<T>& rows) {
  whole.insert(whole.end(), rows.begin(), rows.end());
}

void add_surface_rows(SurfaceMap& surface, const SurfaceMap& rows) {
  append_rows(surface.depths, rows.depths);
  append_rows(surface.points, rows.points);
  append_rows(surface.normals, rows.normals);
}

void tell_what_was_written(const Screenshots& job, const Context& context) {
  if (job.folder.empty()) {
    for (const Output& output : job.outputs(context.model))
      context.tell("wrote " + output.file.string());
    return;
  }
  const bool has_pictures = !job.views.empty() && !job.views.front().picture.empty();
  context.tell(fmt::format("wrote {} to {}", has_pictures ? "screenshots" : "surface maps",
                           job.folder.string()));
}

}  // namespace

std::vector<std::string> screenshot_stems(std::span<const View> views) {
  std::vector<std::string> stems;
  std::set<std::string> taken;
  std::map<std::string, int> numbers;
  for (const View& view : views) {
    const std::string stem = std::filesystem::path(view.name).stem().string();
    std::string name = stem;
    while (!taken.insert(name).second) name = fmt::format("{}-{}", stem, 2 + numbers[stem]++);
    stems.push_back(name);
  }
  return stems;
}

std::vector<Output> Screenshots::outputs(const OpenModel& /*model*/) const {
  std::vector<Output> files;
  for (const Files& view : views) {
    for (const auto* file : {&view.picture, &view.depth, &view.normals}) {
      if (!file->empty())
        files.push_back({folder / *file, "the screenshots", Output::Kind::kPicture});
    }
  }
  return files;
}

Answer Screenshots::run(const Context& context) const {
  Renderable& model = context.model.renderable();
  BackgroundWrites writes;
  double done = 0;
  std::size_t too_far = 0;
  for (const Files& view : views) {
    const Camera camera = camera_for(*this, model, view.camera);
    Picture picture{camera.intrinsics.width, camera.intrinsics.height};
    SurfaceMap surface{picture.width, picture.height};
    const int count = std::clamp(bands, 1, picture.height);
    for (int band = 0; band < count; ++band) {
      context.progress("rendering", (done + 1.0 * band / count) / std::ssize(views));
      const Camera rows = band_of(camera, band, count).camera;
      if (!view.picture.empty()) append_rows(picture.pixels, model.render(rows, render).pixels);
      if (view.depth.empty() && view.normals.empty()) continue;
      add_surface_rows(surface, model.render_surface(rows, render));
    }
    ++done;
    if (!view.depth.empty()) save_depth(folder / view.depth, surface);
    if (extension_of(view.depth) == ".png") too_far += count_too_far_for_png(surface);
    if (!view.normals.empty()) save_normals(folder / view.normals, surface);
    if (view.picture.empty()) continue;
    writes.start(save_picture, folder / view.picture, std::move(picture), background);
  }
  writes.finish();
  if (too_far > 0) {
    context.on_message({Message::Kind::kWarning,
                        fmt::format("{} depths are over the 65.535 units that PNG holds, and are "
                                    "written as 0; use EXR or .npy",
                                    too_far)});
  }
  tell_what_was_written(*this, context);
  return {};
}

}  // namespace hashlight::job
