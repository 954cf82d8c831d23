// From the keywords of `Testbed.save` and its like to the session's jobs.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "python/model.h"
#include "python/values.h"
#include "session/defaults.h"
#include "video/checks.h"
#include "video/moved_path.h"

namespace hashlight::python {
namespace {

/// A job once the keywords have been read. It gets its last settings from the model, in a turn.
using JobMaker = std::function<Job(Session&)>;

JobMaker just(const Job& job) {
  return [job](Session& /*session*/) { return job; };
}

SurfaceOptions surface_from(const Keywords& keywords) {
  SurfaceOptions surface;
  keywords.read("resolution", surface.resolution, kMinResolution, kMaxMeshResolution);
  keywords.read("density_threshold", surface.density_threshold, -kMaxDensityThreshold,
                kMaxDensityThreshold);
  keywords.read("views", surface.views, 1, kMaxViews);
  keywords.read("smoothing", surface.smoothing, 0, kMaxSmoothing);
  keywords.read("min_fragment", surface.min_fragment, 0, 1);
  keywords.read("isolate", surface.isolate);
  keywords.read("watertight", surface.watertight);
  return surface;
}

MeshOptions mesh_from(const Keywords& keywords) {
  MeshOptions mesh{surface_from(keywords)};
  keywords.read("max_faces", mesh.max_faces, 0, 1e9);
  keywords.read("texture_size", mesh.texture_size, 0, kMaxTextureSize);
  return mesh;
}

/// The camera path that a keyword gives as a file or as cameras, if it is given.
class GivenPath {
 public:
  GivenPath(const Keywords& keywords, const char* name) {
    if (!py::isinstance<py::list>(keywords[name])) {
      keywords.read(name, file_);
      return;
    }
    for (const py::handle members : keywords[name]) {
      const Camera camera = camera_from(members.cast<py::dict>());
      const double half_angle = std::atan(camera.intrinsics.height / (2.0 * camera.intrinsics.fy));
      through_cameras_.keys.push_back({.pose = camera.pose,
                                       .field_of_view = half_angle * 360 / std::numbers::pi,
                                       .time = static_cast<double>(through_cameras_.keys.size())});
    }
    if (through_cameras_.keys.size() < 2) {
      throw py::value_error(fmt::format("{} must have at least two cameras", name));
    }
    check_camera_path(through_cameras_);
  }

  /// It has no keys if none was given.
  CameraPath in(const OpenModel& model) const {
    if (file_.empty()) return moved(through_cameras_, model.frame().from_dataset);
    return load_camera_path(file_, model.renderable().framing(), model.scene(), model.frame());
  }

 private:
  std::filesystem::path file_;
  CameraPath through_cameras_;
};

JobMaker snapshot_job(const Keywords& keywords) {
  job::SaveSnapshot job{keywords.path("path")};
  keywords.read("optimizer_state", job.with_optimizer);
  keywords.read("compact", job.compact);
  return just(job);
}

JobMaker points_job(const Keywords& keywords) {
  PointOptions points{surface_from(keywords)};
  keywords.read("max_points", points.max_points, 0, 1e9);
  return just(job::SaveMesh{keywords.path("path"), {points}});
}

JobMaker volume_job(const Keywords& keywords) {
  job::SaveVolume job{keywords.path("path")};
  keywords.read("resolution", job.resolution, kMinResolution, kMaxVolumeResolution);
  return just(job);
}

JobMaker asset_job(const Keywords& keywords) {
  job::SaveAsset job{keywords.path("path"), mesh_from(keywords)};
  keywords.read("steps", job.budget.steps, 1, 1e6);
  keywords.read("seconds", job.budget.seconds, 0.001, 1e9);
  return just(job);
}

JobMaker splats_job(const Keywords& keywords) {
  constexpr std::string_view kFrames[] = {"upright", "dataset"};
  job::SaveSplats job{keywords.path("path")};
  keywords.choose("frame", job.frame, kFrames);
  keywords.read("isolate", job.isolate);
  return just(job);
}

JobMaker page_job(const Keywords& keywords) {
  job::SavePage job{keywords.path("path")};
  keywords.read("title", job.page_title);
  keywords.read_color("background", job.background);
  return [job, tour = GivenPath(keywords, "tour")](Session& session) mutable {
    job.tour = tour.in(session.model());
    return job;
  };
}

JobMaker video_job(const Keywords& keywords, const RenderOptions& careful_render) {
  job::SaveVideo job{keywords.path("path")};
  VideoOptions& video = job.options;
  video.render.samples_per_pixel = careful_render.samples_per_pixel;
  read_render_options(keywords, video.render);
  video.render.snap_to_pixel_centers = video.render.samples_per_pixel == 1;
  keywords.read("seconds", video.seconds, 0.001, 1e5);
  keywords.read("shutter", video.shutter, 0, 1);
  keywords.read("crf", video.crf, 0, 51);
  keywords.read_color("background", video.background);
  keywords.read("transparent", video.transparent);
  VideoFormat format;
  keywords.read("width", format.width, 1, kMaxPictureSide);
  keywords.read("height", format.height, 1, kMaxPictureSide);
  keywords.read("fps", format.frames_per_second, 0.01, 1000);
  return [job, format, path = GivenPath(keywords, "camera_path")](Session& session) mutable {
    job.path = path.in(session.model());
    job.options = format.applied_to(job.options, job.path);
    if (job.path.keys.empty()) {
      const job::PlanPath plan{1.0 * job.options.width / job.options.height};
      job.path = std::get<CameraPath>(session.run(plan));
    }
    return job;
  };
}

JobMaker job_for(const std::string& kind, const Keywords& keywords, const SharedModel& model) {
  if (kind == "snapshot") return snapshot_job(keywords);
  if (kind == "mesh") return just(job::SaveMesh{keywords.path("path"), {mesh_from(keywords)}});
  if (kind == "points") return points_job(keywords);
  if (kind == "volume") return volume_job(keywords);
  if (kind == "asset") return asset_job(keywords);
  if (kind == "splats") return splats_job(keywords);
  if (kind == "page") return page_job(keywords);
  if (kind == "video") return video_job(keywords, model.careful_render);
  if (kind == "cameras") return just(job::SaveCameras{keywords.path("path")});
  if (kind == "report") return just(job::SaveReport{keywords.path("path")});
  throw py::value_error("there is no export of the kind " + kind);
}

void check_export(SharedModel& model, const py::object& task, const std::string& kind,
                  const py::kwargs& given) {
  const JobMaker make = job_for(kind, Keywords(given), model);
  model.use(task, [&](const OnProgress& /*progress*/) {
    const Job job = make(model.session);
    model.session.check({&job, 1});
  });
}

void run_export(SharedModel& model, const py::object& task, const std::string& kind,
                const py::kwargs& given) {
  const JobMaker make = job_for(kind, Keywords(given), model);
  model.use(task, [&](const OnProgress& progress) {
    const Job job = make(model.session);
    if (kind == "report" && model.session.report().evaluation.views.empty()) {
      model.session.check({&job, 1});
      model.session.run(job::Evaluate{.render = model.careful_render}, progress);
    }
    if (const auto* snapshot = std::get_if<job::SaveSnapshot>(&job)) {
      model.session.save(*snapshot);
    } else {
      model.session.run(job, progress);
    }
  });
}

}  // namespace

void bind_exports(ModelClass& model) {
  model.def("check_export", check_export).def("export", run_export);
}

}  // namespace hashlight::python
