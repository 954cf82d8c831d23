// A physically based renderer of meshes, with derivatives.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hashlight/mesh_scene.h"
#include "hashlight/progress.h"
#include "hashlight/renderable.h"

namespace hashlight {

inline constexpr int kMaxBounces = 16;

/// Homogeneous fog that scatters alike in all directions. Its coefficients are per unit length.
struct Medium {
  Vec3 absorption, scattering;
  Bounds3 bounds;  ///< The box that it fills, in the frame of `MeshScene::positions`.
};

/// How paths find lights. All three converge to one picture.
enum class Strategy : std::uint8_t { kLights, kBsdf, kMis };

struct TraceOptions {
  int samples_per_pixel = 1;
  std::uint32_t seed = 0;
  int bounces = 4;  ///< From 1, which is direct light, to `kMaxBounces`.
  Strategy strategy = Strategy::kMis;
  /// Otherwise a camera ray that meets nothing is black and transparent.
  bool show_environment = true;
  float aperture = 0, focus_distance = 1;  ///< As in `RenderOptions`.
};

/// The gradient of a material's values. It is zero for those that have a texture.
struct MaterialGradient {
  Vec3 albedo, emission;
  float roughness = 0, metalness = 0;
};

/// Each member has the shape of what it is the gradient of.
struct SceneGradient {
  std::vector<MaterialGradient> materials;
  std::vector<LinearImage> textures;
  LinearImage environment;
  Vec3 absorption, scattering;
};

/// The parts of the derivative with respect to vertices. Only their sum is the gradient.
struct GeometryTerms {
  bool interior = true;     ///< Shading that changes smoothly.
  bool silhouettes = true;  ///< Edges that the camera sees.
  bool shadows = true;      ///< The edges of shadows.
};

/// Positions and normals count as independent. Vertices that share a place share its gradient, so
/// move them together, by their sum.
struct GeometryGradient {
  std::vector<Vec3> positions, normals;
};

/// A `LinearImage` that the caller keeps in the memory of a path tracer's device. `T` is `Texel`,
/// or `const Texel`. Calls wait for CUDA's default stream first, and have ended when they return.
template <typename T>
struct DeviceImage {
  int width = 0, height = 0;
  T* texels = nullptr;

  std::size_t size() const { return std::size_t{1} * width * height; }
};

/// A scene on a device, with three operations. Each is a function of its arguments and the scene;
/// gradients repeat up to the rounding of their sums. Use it from one thread at a time.
class PathTracer {
 public:
  /// The environment is black at first, and there is no medium.
  explicit PathTracer(MeshScene scene, BackendChoice backend = BackendChoice::kAuto);
  PathTracer(PathTracer&& other) noexcept;
  PathTracer& operator=(PathTracer&& other) noexcept;
  ~PathTracer();

  const DeviceInfo& device() const;
  /// The scene as it is now. Textures that were set on the device are fetched for that.
  const MeshScene& scene() const;
  /// The same without fetching: such textures have their size, but earlier texels.
  const MeshScene& host_scene() const;

  void set_material(std::size_t index, const Material& material);
  void set_texture(std::size_t index, LinearImage texture);
  /// A latitude-longitude map. With +z up, its centre shows +x, and +y is a quarter from its left.
  void set_environment(LinearImage map);
  void set_medium(const std::optional<Medium>& medium);
  /// Refits the BVH. Without `normals`, those stay as they are.
  void move_vertices(std::span<const Vec3> positions, std::span<const Vec3> normals = {});

  /// For the three operations. Cancelling one leaves the scene as it was.
  void set_progress(OnProgress progress);

  /// The mean radiance over each pixel. Alpha is the share of the pixel that shows something.
  LinearImage forward(const Camera& camera, const TraceOptions& options = {});
  /// From the gradient of a loss with respect to the colours of `forward`, to that with respect to
  /// materials and light. If the loss is not linear, use another seed than for its picture.
  SceneGradient backward(const Camera& camera, const LinearImage& pixel_gradient,
                         const TraceOptions& options = {});
  /// The same for the vertices, and for colours and alpha. The picture is that of one bounce,
  /// whatever `options` says. It takes a still camera without aperture, and no medium.
  GeometryGradient geometry(const Camera& camera, const LinearImage& pixel_gradient,
                            const TraceOptions& options = {}, GeometryTerms terms = {});

  // The same for images that stay on the device.
  /// It passes through the host if its size is new, or it emits light.
  void set_texture_on_device(std::size_t index, DeviceImage<const Texel> texture);
  void forward_on_device(const Camera& camera, DeviceImage<Texel> picture,
                         const TraceOptions& options = {});
  /// Leaves the result's `textures` empty, and writes their gradients to `textures`. That has an
  /// image for each, of its size, or without texels to skip it.
  SceneGradient backward_on_device(const Camera& camera, DeviceImage<const Texel> pixel_gradient,
                                   std::span<const DeviceImage<Texel>> textures,
                                   const TraceOptions& options = {});
  GeometryGradient geometry_on_device(const Camera& camera, DeviceImage<const Texel> pixel_gradient,
                                      const TraceOptions& options = {}, GeometryTerms terms = {});

  /// The rays that the last operation traced, as `samples`, and the device's time for them.
  FrameStats last_stats() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
