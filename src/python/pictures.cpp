// Rendering into arrays, and scoring.
#include <algorithm>
#include <cmath>

#include "camera/checks.h"
#include "camera/sub_camera.h"
#include "core/fail.h"
#include "python/model.h"
#include "python/scenes.h"
#include "python/values.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

/// A picture that takes long is rendered in bands of rows, so that Ctrl+C can get in between.
class BandedRender {
 public:
  BandedRender(SharedModel& model, py::object task, const Keywords& keywords)
      : model_(model), task_(std::move(task)), camera_(camera_from(keywords["camera"])) {
    check_camera(camera_, kMaxPictureSide);
    keywords.read("refined", refined_);
  }

  /// An array with these axes after the rows and the columns.
  template <typename T>
  Array<T> blank(auto... channels) const {
    return Array<T>({camera_.intrinsics.height, camera_.intrinsics.width, channels...});
  }

  /// Calls `draw` with each band's camera, and the number of its first pixel.
  void run(int samples, const std::function<void(Renderable&, const Camera&, std::size_t)>& draw) {
    model_.use(task_, [&](const OnProgress& progress) {
      Renderable& shown = model_.session.model().renderable();
      const Camera camera = refined_ ? shown.refined(camera_) : camera_;
      const int width = camera.intrinsics.width, height = camera.intrinsics.height;
      const double rays_a_band = shown.device().backend == "cuda" ? 0x1p25 : 0x1p18;
      const int bands = static_cast<int>(
          std::min<double>(std::ceil(1.0 * samples * width * height / rays_a_band), height));
      for (int index = 0; index < bands; ++index) {
        progress("", 1.0 * index / bands);
        const Band band = band_of(camera, index, bands);
        draw(shown, band.camera, std::size_t{1} * band.top * width);
      }
      model_.session.tell_warnings();
    });
  }

 private:
  SharedModel& model_;
  py::object task_;
  Camera camera_;
  bool refined_ = true;
};

Array<float> render_color(SharedModel& model, const py::object& task, const py::kwargs& given) {
  const Keywords keywords(given);
  RenderOptions options = model.careful_render;
  read_render_options(keywords, options);
  std::optional<Vec3> background;
  if (keywords.has("background")) keywords.read_color("background", background.emplace());
  BandedRender render(model, task, keywords);
  Array<float> picture = render.blank<float>(4);
  auto* const pixels = reinterpret_cast<Rgba*>(picture.mutable_data());
  render.run(
      options.samples_per_pixel, [&](Renderable& shown, const Camera& band, std::size_t first) {
        std::ranges::transform(shown.render(band, options).pixels, pixels + first, [&](Rgba pixel) {
          return background ? Rgba{pixel.over(*background), 1} : pixel;
        });
      });
  return picture;
}

Array<float> render_depth(SharedModel& model, const py::object& task, const py::kwargs& given) {
  BandedRender render(model, task, Keywords(given));
  Array<float> map = render.blank<float>();
  float* const depths = map.mutable_data();
  render.run(1, [&](Renderable& shown, const Camera& band, std::size_t first) {
    std::ranges::copy(shown.render_depth(band).depths, depths + first);
  });
  return map;
}

Array<float> render_normals(SharedModel& model, const py::object& task, const py::kwargs& given) {
  BandedRender render(model, task, Keywords(given));
  Array<float> map = render.blank<float>(3);
  auto* const normals = reinterpret_cast<Vec3*>(map.mutable_data());
  render.run(1, [&](Renderable& shown, const Camera& band, std::size_t first) {
    std::ranges::copy(shown.render_surface(band).normals, normals + first);
  });
  return map;
}

py::dict describe_score(const Score& score) {
  return py::dict("psnr"_a = score.psnr, "ssim"_a = score.ssim);
}

py::dict score_model(SharedModel& model, const py::object& task, const SharedScene* test_scene,
                     const py::kwargs& given) {
  const Keywords keywords(given);
  job::Evaluate job{test_scene != nullptr ? test_scene->scene : nullptr, model.careful_render};
  read_render_options(keywords, job.render);
  keywords.read_color("background", job.background);
  Report report;
  model.use(task, [&](const OnProgress& progress) {
    if (!std::holds_alternative<Score>(model.session.run(job, progress))) {
      fail("{}: has no held-out photos to be scored on; open its scene with holdout=8",
           model.session.model().name());
    }
    report = model.session.report();
  });
  py::list views;
  for (const auto& [name, score] : report.evaluation.views) {
    views.append(py::make_tuple(to_str(name), describe_score(score)));
  }
  return py::dict("mean"_a = describe_score(report.evaluation.mean), "views"_a = views,
                  "verified"_a = report.held_out_verified);
}

}  // namespace

void bind_pictures(ModelClass& model) {
  model.def("render", render_color)
      .def("render_depth", render_depth)
      .def("render_normals", render_normals)
      .def("evaluate", score_model);
}

}  // namespace hashlight::python
