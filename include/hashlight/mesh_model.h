// A path-traced mesh as a model, for screenshots, scores, video and the window.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hashlight/mesh_scene.h"
#include "hashlight/renderable.h"

namespace hashlight {

/// At first it stands in uniform white light, which is not shown, and light bounces 8 times.
class MeshModel : public Renderable {
 public:
  /// `max_device_mib` is as in `TestbedSetup`.
  explicit MeshModel(LoadedMesh mesh, BackendChoice backend = BackendChoice::kAuto,
                     double max_device_mib = 0);
  ~MeshModel() override;

  /// Those of its file, once.
  std::vector<std::string> take_warnings();

  /// As for `PathTracer`.
  void set_environment(LinearImage map);
  /// Draws the environment behind the mesh, which makes pictures opaque.
  void show_environment(bool shown);
  void set_bounces(int bounces);

  const DeviceInfo& device() const override;
  const Framing& framing() const override;
  const Camera& home_view() const override;
  CropBox bounds() const override;

  /// `samples_per_pixel` gives the paths. The settings for marching along rays have no meaning.
  Picture render(const Camera& camera, const RenderOptions& options = {}) override;
  SurfaceMap render_surface(const Camera& camera, const RenderOptions& options = {}) override;
  DepthMap render_depth(const Camera& camera) override;
  std::unique_ptr<SharedTexture> share_texture(unsigned texture_name) override;
  void render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) override;
  /// Counts rays as samples.
  FrameStats time_frame(const Camera& camera, const RenderOptions& options) override;

  const std::optional<CropBox>& crop() const override;
  void set_crop(const std::optional<CropBox>& crop) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
