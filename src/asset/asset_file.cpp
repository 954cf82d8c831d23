#include "core/fail.h"
#include "core/names.h"
#include "hashlight/asset.h"
#include "hashlight/view_files.h"
#include "image/srgb.h"
#include "math/scalar.h"

namespace hashlight {

std::filesystem::path environment_file(const std::filesystem::path& file) {
  if (extension_of(file) != ".glb")
    fail("{}: not a format for assets; end the name in .glb", file.string());
  return file.parent_path() / (file.stem().string() + "_environment.exr");
}

void save_asset(const std::filesystem::path& file, const Asset& asset) {
  const std::filesystem::path beside = environment_file(file);
  Picture light{asset.environment.width, asset.environment.height};
  for (const Texel& texel : asset.environment.texels)
    light.pixels.push_back({each(texel.rgb, linear_to_srgb), 1});
  save_mesh(file, asset.mesh);
  save_picture(beside, light, Vec3{});
}

}  // namespace hashlight
