// Photos in every format, as colour, as depth and for their EXIF data.
#include <cmath>

#include "fuzz/target.h"
#include "image/codec/codec.h"
#include "image/codec/color_profile.h"
#include "support/encode.h"
#include "support/photo_files.h"

namespace hashlight::fuzz {
namespace {

class PhotosTarget : public Target {
 public:
  std::vector<std::string> seeds() const override {
    using namespace testing;
    const std::vector<float> grey(48, 0.5F);
    const auto profile = profile_with({{0.7F, 0.3F}, {0.2F, 0.7F}, {0.1F, 0.1F}, {0.3F, 0.3F}});
    std::vector<std::string> files{
        encode_tiff(4, grey, {.bits = 16, .profile = profile}),
        encode_tiff(4, grey, {.channels = 4, .tiled = true, .planar = true, .premultiplied = true}),
        encode_tiff(4, grey, {.channels = 1, .bits = 32, .big_endian = true}),
        encode_tiff(4, grey, {.channels = 1, .white_is_zero = true, .orientation = 6}),
        encode_dng({0.1F, 0.2F, 0.3F}, 6),
        encode_webp(2, std::vector<std::uint8_t>(16, 99)),
        encode_heic({1, 2, 3}, /*display_p3=*/true),
        encode_jpeg(2, std::vector<std::uint8_t>(12, 99), {.exif_orientation = 6}),
        plain_png(2, 2),
        encode_exr_channels(4, {{"a.R", grey}, {"a.G", grey}, {"Z", grey}}, {.aces = true}),
        encode_exr_channels(4, {{"Y", grey}}, {.tiled = true, .display = {{-1, 1, 5, 5}}})};
    std::erase(files, "");
    return files;
  }

  bool run(std::string_view input) const override {
    const Bytes file(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    const int orientation = exif_orientation(file);
    require(orientation >= 1 && orientation <= 8, "an orientation is one of the eight");
    return accepts([&] {
      // A few bytes may rightly stand for more pixels than the fuzzer has memory for.
      const PhotoHeader header = read_photo_header(file);
      if (std::int64_t{header.width} * header.height > 1 << 20) return;
      const Photo photo = decode_photo(file, {.unturned = input.size() % 2 == 0});
      require(std::ssize(photo.bytes) ==
                  std::int64_t{photo.width} * photo.height * photo.format.bytes_per_pixel(),
              "a photo is whole");
      require(std::isfinite(photo.format.range), "its range is finite");
      if (holds_floats(file))
        require(!decode_float_depth(file).depths.empty(), "floats are depths");
    });
  }
};

}  // namespace

std::unique_ptr<Target> photos_target() { return std::make_unique<PhotosTarget>(); }

}  // namespace hashlight::fuzz
