#include "hashlight/evaluation.h"

#include "core/background_writes.h"
#include "core/fail.h"
#include "hashlight/training_record.h"
#include "image/metrics.h"

namespace hashlight {
namespace {

Score mean_score(std::span<const ViewScore> views) {
  Score mean;
  for (const ViewScore& view : views) {
    mean.psnr += view.score.psnr / static_cast<double>(views.size());
    mean.ssim += view.score.ssim / static_cast<double>(views.size());
  }
  return mean;
}

}  // namespace

Camera pinhole_view(const Camera& camera, int width, int height) {
  const auto w = static_cast<float>(width);
  const auto h = static_cast<float>(height);
  const float focal = camera.intrinsics.fy * h / static_cast<float>(camera.intrinsics.height);
  return {{width, height, focal, focal, w / 2, h / 2, Lens{}}, camera.pose};
}

std::vector<const Frame*> held_out_frames(const Scene& scene) {
  std::vector<const Frame*> frames;
  for (const Split split : {Split::kTest, Split::kVal}) {
    for (const Frame& frame : scene.frames) {
      if (frame.split == split) frames.push_back(&frame);
    }
    if (!frames.empty()) break;
  }
  return frames;
}

Evaluation evaluate(Renderable& model, std::span<const View> views,
                    const EvaluationOptions& options) {
  Evaluation evaluation;
  BackgroundWrites writes;
  double done = 0;
  for (const View& view : views) {
    Picture picture = model.render(model.refined(view.camera), options.render);
    if (view.photo != nullptr && !is_wholly_masked(*view.photo)) {
      evaluation.views.push_back({view.name, score(picture, *view.photo, options.background)});
    }
    if (!view.screenshot.empty()) {
      writes.start(save_png, view.screenshot, std::move(picture), options.background);
    }
    if (options.progress) options.progress("rendering", ++done / std::ssize(views));
  }
  writes.finish();
  evaluation.mean = mean_score(evaluation.views);
  return evaluation;
}

HeldOutViews verify_held_out(const Renderable& model, std::span<const View> views) {
  const TrainingRecord& record = model.training_record();
  HeldOutViews held_out{{views.begin(), views.end()}};
  std::string example;
  for (View& view : held_out.views) {
    if (view.photo == nullptr) continue;
    if (record.contains(PhotoId::of(view.name, view.camera.pose, *view.photo))) {
      view.photo = nullptr;
      if (held_out.trained_on++ == 0) example = view.name;
    } else {
      held_out.verified = record.is_complete();
    }
  }
  if (held_out.trained_on > 0) {
    held_out.warnings.push_back(fmt::format(
        "the model has trained on {} of the {} held-out photos, such as {}, so those are not "
        "scored; hold out the same photos in every run",
        held_out.trained_on, views.size(), example));
  }
  if (!held_out.verified) {
    held_out.warnings.emplace_back(
        "it is unknown whether the scored photos were trained on, since the model comes from a "
        "file with no record of that; train anew for scores that are surely held out");
  }
  return held_out;
}

FrameTime time_frames(Renderable& model, std::span<const View> views,
                      const RenderOptions& options) {
  if (views.empty()) fail("there are no views to time; give at least one");
  FrameStats total;
  for (const View& view : views) {
    const Camera camera =
        pinhole_view(model.refined(view.camera), FrameTime::kWidth, FrameTime::kHeight);
    const FrameStats frame = model.time_frame(camera, options);
    total.seconds += frame.seconds;
    total.samples += frame.samples;
  }
  const auto frames = static_cast<double>(views.size());
  const double rays = frames * FrameTime::kWidth * FrameTime::kHeight;
  return {total.seconds / frames, static_cast<double>(total.samples) / rays};
}

}  // namespace hashlight
