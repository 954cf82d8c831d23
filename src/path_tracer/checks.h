// Checks of what a caller hands to the path tracer. Each throws an `Error` that names the cause.
#pragma once

#include <span>
#include <string_view>

#include "hashlight/path_tracer.h"

namespace hashlight::tracing {

class Executor;

void check_scene(const MeshScene& scene);
void check_material(const Material& material, std::size_t index, std::size_t textures);
/// `values` must be `count` finite vectors. `name` is what they are, such as "positions".
void check_vertex_values(std::span<const Vec3> values, std::size_t count, std::string_view name);
/// For a texture or an environment, whose colours must not be negative.
void check_image(const LinearImage& image, std::string_view name);
void check_image(Executor& executor, DeviceImage<const Texel> image, std::string_view name);
/// Also that kernels can address it.
void check_size(DeviceImage<const Texel> image, int width, int height, std::string_view name);
void check_medium(const Medium& medium);
void check_options(const TraceOptions& options);
void check_texture_gradients(std::span<const DeviceImage<Texel>> gradients, const MeshScene& scene);
void check_gradient_size(const LinearImage& gradient, const Camera& camera);
void check_pixel_gradient(Executor& executor, DeviceImage<const Texel> gradient,
                          const Camera& camera);

}  // namespace hashlight::tracing
