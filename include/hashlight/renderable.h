#pragma once

#include <memory>
#include <optional>

#include "hashlight/camera.h"
#include "hashlight/device.h"
#include "hashlight/framing.h"
#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight {

/// The most pixels along a side of a rendered picture.
inline constexpr int kMaxPictureSide = 16384;

class TrainingRecord;

/// A model that a camera can see: colour and depth, in the dataset's frame. Scoring, screenshots,
/// video and the window need nothing more, so they work on every engine. Use it from one thread at
/// a time.
class Renderable {
 public:
  virtual ~Renderable() = default;

  virtual const DeviceInfo& device() const = 0;
  virtual const Framing& framing() const = 0;
  /// A view to start from, such as a training camera.
  virtual const Camera& home_view() const = 0;
  /// A box that holds the model.
  virtual CropBox bounds() const = 0;
  /// One of the scene's cameras, with the corrections that training has learnt. One that was not
  /// trained on keeps its pose, and shares the lens of those that were.
  virtual Camera refined(const Camera& camera) const { return camera; }
  /// The photos that it has learnt from. By default they are unknown.
  virtual const TrainingRecord& training_record() const;
  /// The least `RenderOptions::min_transmittance` that has an effect.
  virtual float least_transmittance() const { return 0; }

  virtual Picture render(const Camera& camera, const RenderOptions& options = {}) = 0;
  /// Takes one ray through each pixel's centre, and heeds only the step scale of `options`.
  virtual SurfaceMap render_surface(const Camera& camera, const RenderOptions& options = {}) = 0;
  /// Only the `depths` of that, which takes the host a fraction of the time.
  virtual DepthMap render_depth(const Camera& camera) = 0;
  /// Lets the device write into an RGBA8 `GL_TEXTURE_2D` of the current OpenGL context. Returns
  /// null where it cannot; the caller then uploads a `Picture`.
  virtual std::unique_ptr<SharedTexture> share_texture(unsigned texture_name) = 0;
  /// Renders colour into the corner of a texture of at least the camera's size, as `Rgba` values
  /// with the top row first.
  virtual void render(const Camera& camera, const RenderOptions& options,
                      SharedTexture& texture) = 0;
  /// Renders without copying the picture anywhere, to measure the renderer.
  virtual FrameStats time_frame(const Camera& camera, const RenderOptions& options) = 0;

  /// Renders and exports show only what is inside the crop box. Training ignores it.
  virtual const std::optional<CropBox>& crop() const = 0;
  virtual void set_crop(const std::optional<CropBox>& crop) = 0;
};

}  // namespace hashlight
