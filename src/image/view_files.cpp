#include "hashlight/view_files.h"

#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/fail.h"
#include "core/file.h"
#include "core/names.h"
#include "hashlight/image.h"
#include "image/checks.h"
#include "image/codec/codec.h"
#include "image/depth_files.h"
#include "image/photo.h"
#include "image/pixels.h"
#include "image/srgb.h"
#include "math/floats.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

struct StraightColor {
  Vec3 rgb;
  float alpha;
};

StraightColor straight(Rgba pixel, std::optional<Vec3> background) {
  if (background) return {pixel.over(*background), 1};
  return {pixel.alpha > 0 ? pixel.rgb / pixel.alpha : Vec3{}, pixel.alpha};
}

bool is_exr_name(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension != ".png" && extension != ".exr") {
    fail("{}: cannot write this kind of picture; end the name in .png or .exr", file.string());
  }
  return extension == ".exr";
}

/// An EXR file in the making, with a channel for each letter of `names`, which must be sorted.
class ExrChannels {
 public:
  ExrChannels(std::string_view names, int width, int height)
      : names_(names), width_(width), height_(height), planes_(names.size()) {}

  /// Takes the next pixel, with a value for each channel.
  void add(std::initializer_list<float> values) {
    for (std::size_t i = 0; i < planes_.size(); ++i) planes_[i].push_back(values.begin()[i]);
  }

  void save(const fs::path& file, int stored_type) {
    std::vector<EXRChannelInfo> channels(planes_.size());
    std::vector<unsigned char*> planes(planes_.size());
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      channels[i].name[0] = names_[i];
      planes[i] = reinterpret_cast<unsigned char*>(planes_[i].data());
    }
    std::vector<int> given(planes.size(), TINYEXR_PIXELTYPE_FLOAT);
    std::vector<int> stored(planes.size(), stored_type);
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = static_cast<int>(channels.size());
    header.channels = channels.data();
    header.pixel_types = given.data();
    header.requested_pixel_types = stored.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage image;
    InitEXRImage(&image);
    image.num_channels = header.num_channels;
    image.images = planes.data();
    image.width = width_;
    image.height = height_;

    unsigned char* bytes = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    if (size == 0) {
      fail("{}: cannot encode {}x{} pixels; choose another size", file.string(), width_, height_);
    }
    write_file_atomically(file, {bytes, size});
  }

 private:
  std::string_view names_;
  int width_, height_;
  std::vector<std::vector<float>> planes_;
};

void save_exr(const fs::path& file, const Picture& picture, std::optional<Vec3> background) {
  ExrChannels exr(background ? "BGR" : "ABGR", picture.width, picture.height);
  for (const Rgba& pixel : picture.pixels) {
    const StraightColor color = straight(pixel, background);
    const Vec3 light = each(color.rgb, [&](float value) {
      return std::min(srgb_to_linear(value) * color.alpha, kMaxHalf);
    });
    background ? exr.add({light.z, light.y, light.x})
               : exr.add({color.alpha, light.z, light.y, light.x});
  }
  exr.save(file, TINYEXR_PIXELTYPE_HALF);
}

}  // namespace

std::vector<std::uint8_t> rgba_bytes(const Picture& picture, std::optional<Vec3> background) {
  std::vector<std::uint8_t> bytes(4 * picture.pixels.size());
  auto next = bytes.begin();
  for (const Rgba& pixel : picture.pixels) {
    const auto [rgb, alpha] = straight(pixel, background);
    for (const float value : {rgb.x, rgb.y, rgb.z, alpha}) *next++ = quantize<std::uint8_t>(value);
  }
  return bytes;
}

void save_picture(const fs::path& file, const Picture& picture, std::optional<Vec3> background) {
  check_picture(picture);
  if (is_exr_name(file)) return save_exr(file, picture, background);
  if (background) return save_png(file, picture, *background);
  write_png(file, picture.width, picture.height, 4, rgba_bytes(picture, std::nullopt));
}

void save_depth(const fs::path& file, const SurfaceMap& surface) {
  check_depths(surface);
  if (extension_of(file) == ".png") return save_depth_png(file, surface);
  if (extension_of(file) == ".npy") return save_depth_npy(file, surface);
  // Blender, like most viewers, shows only a file's colour.
  ExrChannels exr("BGRZ", surface.width, surface.height);
  for (const float depth : surface.depths) exr.add({depth, depth, depth, depth});
  exr.save(file, TINYEXR_PIXELTYPE_FLOAT);
}

void save_normals(const fs::path& file, const SurfaceMap& surface) {
  check_normals(surface);
  ExrChannels exr("BGR", surface.width, surface.height);
  for (const Vec3 normal : surface.normals) exr.add({normal.z, normal.y, normal.x});
  exr.save(file, TINYEXR_PIXELTYPE_HALF);
}

void check_picture_writable(const fs::path& file) {
  is_exr_name(file);
  check_writable(file);
}

}  // namespace hashlight
