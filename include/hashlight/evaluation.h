// Judging a model: the settings that it is rendered with, and its scores on photos it never saw.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "hashlight/testbed.h"

namespace hashlight {

/// For pictures that are scored or kept.
inline constexpr RenderOptions kCarefulRender{.samples_per_pixel = 8};
/// For frames that the viewer shows at once, and so for measuring the frame time.
inline constexpr RenderOptions kFastRender{
    .samples_per_pixel = 1, .min_transmittance = 0.01F, .step_scale = 1};

/// A plain pinhole camera of the given size, with the pose and vertical field of view of `camera`.
Camera pinhole_view(const Camera& camera, int width, int height);

/// The test split, or else the validation split.
std::vector<const Frame*> held_out_frames(const Scene& scene);

struct Score {
  double psnr = 0;  ///< In dB, at most 100.
  double ssim = 0;
};

/// A camera to render, and what to do with its picture.
struct View {
  std::string name;
  Camera camera;
  const Photo* photo = nullptr;      ///< To score against, if not null.
  std::filesystem::path screenshot;  ///< The PNG file to write, if not empty.
};

struct ViewScore {
  std::string name;
  Score score;
};

struct Evaluation {
  std::vector<ViewScore> views;  ///< Those that have a photo.
  Score mean;
};

struct EvaluationOptions {
  RenderOptions render = kCarefulRender;
  Vec3 background;
  OnProgress progress;
};

/// Renders each view once, for both its score and its screenshot. Pixels that a mask says to ignore
/// are not scored, and neither is a photo that has no others.
Evaluation evaluate(Renderable& model, std::span<const View> views,
                    const EvaluationOptions& options);

/// Views that are meant as held out, checked against what a model has trained on.
struct HeldOutViews {
  /// All that were given. Those that were trained on have lost their photo, and so get no score.
  std::vector<View> views;
  int trained_on = 0;  ///< How many those are.
  bool verified =
      true;  ///< False if the model may have trained on photos that it has no record of.
  std::vector<std::string> warnings;  ///< Says either to the user.
};

/// Call it after training, on any views whose scores will be reported as held out.
HeldOutViews verify_held_out(const Renderable& model, std::span<const View> views);

/// The mean cost of a frame.
struct FrameTime {
  static constexpr int kWidth = 1920, kHeight = 1080;

  double seconds = 0;
  double samples_per_ray = 0;
};

/// Renders a `pinhole_view` of `FrameTime`'s size from each of `views`, which must not be empty.
FrameTime time_frames(Renderable& model, std::span<const View> views, const RenderOptions& options);

}  // namespace hashlight
