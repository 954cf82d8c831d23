#include "render/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "hashlight/evaluation.h"
#include "hashlight/training_record.h"
#include "image/metrics.h"
#include "image/pixel.h"
#include "math/scalar.h"
#include "render/uncropped.h"
#include "scene/sightings.h"
#include "scene/training_frames.h"

namespace hashlight {
namespace {

constexpr std::size_t kJudgedPhotos = 16;
constexpr int kJudgedSide = 20;

/// One pixel of a photo's lattice, over black.
struct JudgedPixel {
  int place;  ///< In the lattice.
  Vec3 photo, model;
};

Vec3 clipped(const Rgba& pixel) {
  return each(pixel.rgb, [](float value) { return lesser(value, 1.0F); });
}

void judge_frame(Renderable& model, const Frame& frame, std::vector<JudgedPixel>& pixels) {
  const Photo& photo = frame.photo;
  const int stride = divide_up(std::max(photo.width, photo.height), kJudgedSide);
  const int first = std::min({stride, photo.width, photo.height}) / 2;
  // The centres of this camera's pixels are those of the lattice.
  Camera camera = model.refined(frame.camera);
  Intrinsics& k = camera.intrinsics;
  const auto on_lattice = [&](float at) { return (at - first - 0.5F) / stride + 0.5F; };
  k = {divide_up(k.width - first, stride),
       divide_up(k.height - first, stride),
       k.fx / stride,
       k.fy / stride,
       on_lattice(k.cx),
       on_lattice(k.cy),
       k.lens};

  const Picture picture = model.render(camera, kFastRender);
  for (int y = 0; y < k.height; ++y) {
    for (int x = 0; x < k.width; ++x) {
      const std::size_t row = first + y * stride;
      const std::size_t index = row * photo.width + first + std::size_t{1} * x * stride;
      if (is_masked(photo.bytes.data(), photo.format, index)) continue;
      pixels.push_back({y * kJudgedSide + x,
                        clipped(read_pixel(photo.bytes.data(), photo.format, index)),
                        clipped(picture.pixels[y * k.width + x])});
    }
  }
}

/// A model that has learnt nothing from the poses does about as well as the mean photo. Photos from
/// one spot are all like their mean, so a small error passes in any case.
bool is_poor(const Fit& fit) {
  constexpr double kGoodPsnr = 22, kShareOfMeanPhoto = 0.7;
  return psnr_of(fit.model) < kGoodPsnr && !(fit.model < kShareOfMeanPhoto * fit.mean_photo);
}

}  // namespace

Fit measure_fit(Renderable& model, const Scene& scene) {
  const std::vector<const Frame*> frames = training_frames(scene);
  std::vector<JudgedPixel> pixels;
  const Uncropped uncropped(model);
  for (const auto* frame : spread_sample(std::span<const Frame* const>(frames), kJudgedPhotos)) {
    judge_frame(model, **frame, pixels);
  }

  std::array<Rgba, std::size_t{kJudgedSide} * kJudgedSide> sums{};  // Alpha counts the photos.
  for (const JudgedPixel& pixel : pixels) {
    sums[pixel.place] = {sums[pixel.place].rgb + pixel.photo, sums[pixel.place].alpha + 1};
  }
  Fit fit;
  for (const JudgedPixel& pixel : pixels) {
    const auto error = [&](Vec3 guess) {
      return dot(guess - pixel.photo, guess - pixel.photo) / (3.0 * std::ssize(pixels));
    };
    fit.model += error(pixel.model);
    fit.mean_photo += error(sums[pixel.place].rgb / sums[pixel.place].alpha);
  }
  return fit;
}

std::optional<std::string> poor_fit_warning(Renderable& model, const Scene& scene,
                                            std::int64_t steps) {
  constexpr std::int64_t kFewestSteps = 200;
  if (steps < kFewestSteps) return std::nullopt;
  const Fit fit = measure_fit(model, scene);
  if (!is_poor(fit)) return std::nullopt;
  return fmt::format(
      "the model does not fit its photos: after {} steps it scores {:.1f} dB on them, and their "
      "plain average {:.1f} dB; likely causes are wrong camera poses or focal lengths (see "
      "--inspect), too high a learning rate, a scene that reaches beyond its aabb_scale, or too "
      "little training",
      steps, psnr_of(fit.model), psnr_of(fit.mean_photo));
}

std::optional<std::string> foreign_scene_warning(Renderable& model, const Scene& scene) {
  const TrainingRecord& record = model.training_record();
  const auto is_familiar = [&](const Frame& frame) {
    // Without a record, the home view is the one training camera that is known.
    return record.contains_as_posed(PhotoId::of(frame)) ||
           (!record.is_complete() && frame.camera.pose.position == model.home_view().pose.position);
  };
  if (std::ranges::any_of(scene.frames, is_familiar)) return std::nullopt;
  const Fit fit = measure_fit(model, scene);
  if (!is_poor(fit)) return std::nullopt;
  return fmt::format(
      "{} seems to be another scene than the snapshot's, or to be posed in another frame: none of "
      "its cameras is known, and the model scores {:.1f} dB on its photos; open the snapshot's "
      "own scene, or train this one without the snapshot",
      scene.source.string(), psnr_of(fit.model));
}

}  // namespace hashlight
