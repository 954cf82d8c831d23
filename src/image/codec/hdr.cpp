// Radiance's RGBE pictures (Ward, "Real Pixels", Graphics Gems II, 1991). stb_image reads them too,
// but some of its versions never return from a file that is cut short.
#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <string>

#include "image/codec/linear.h"

namespace hashlight {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

class HdrReader {
 public:
  explicit HdrReader(Bytes file) : rest_(file) {}

  std::size_t bytes_left() const { return rest_.size(); }

  std::string line() {
    std::string text;
    for (char next = 0; (next = static_cast<char>(byte())) != '\n';) {
      if (next != '\r') text += next;
    }
    return text;
  }

  void read_row(std::span<Rgbe> row) {
    const bool has_runs = row.size() >= 8 && rest_.size() >= 4 && rest_[0] == 2 && rest_[1] == 2 &&
                          rest_[2] * 256U + rest_[3] == row.size();
    if (!has_runs) {
      for (Rgbe& pixel : row) pixel = {byte(), byte(), byte(), byte()};
      return;
    }
    rest_ = rest_.subspan(4);
    for (int channel = 0; channel < 4; ++channel) {
      for (std::size_t x = 0; x < row.size();) x += read_run(row.subspan(x), channel);
    }
  }

 private:
  std::uint8_t byte() {
    if (rest_.empty()) fail_to_decode("HDR", "it is cut short");
    const std::uint8_t first = rest_[0];
    rest_ = rest_.subspan(1);
    return first;
  }

  std::size_t read_run(std::span<Rgbe> pixels, int channel) {
    const std::size_t code = byte();
    const bool repeats = code > 128;
    const std::size_t count = repeats ? code - 128 : code;
    if (count == 0 || count > pixels.size()) fail_to_decode("HDR", "a row is damaged");
    const std::uint8_t repeated = repeats ? byte() : 0;
    for (Rgbe& pixel : pixels.first(count)) pixel[channel] = repeats ? repeated : byte();
    return count;
  }

  Bytes rest_;
};

}  // namespace

LinearImage decode_hdr(Bytes file) {
  HdrReader reader(file);
  for (std::string line; !(line = reader.line()).empty();) {
    if (line.starts_with("FORMAT=") && !line.starts_with("FORMAT=32-bit_rle_rgbe")) {
      fail_to_decode("HDR", "its colours are not RGBE");
    }
  }
  std::string down, across;
  std::int64_t width = 0, height = 0;
  std::istringstream(reader.line()) >> down >> height >> across >> width;
  if (down != "-Y" || across != "+X")
    fail_to_decode("HDR", "its rows do not run from the top left");
  check_room_for_texels(width, height);
  // A run of two bytes holds one channel of at most 127 pixels.
  if (width * height / 16 > static_cast<std::int64_t>(reader.bytes_left())) {
    fail_to_decode("HDR", "it is cut short");
  }

  LinearImage image{static_cast<int>(width), static_cast<int>(height)};
  image.texels.reserve(width * height);
  std::vector<Rgbe> row(width);
  for (int y = 0; y < height; ++y) {
    reader.read_row(row);
    for (const auto& [r, g, b, exponent] : row) {
      const float scale = exponent == 0 ? 0 : std::ldexp(1.0F, exponent - 136);
      image.texels.push_back({Vec3i{r, g, b}.as<float>() * scale, 1});
    }
  }
  return image;
}

}  // namespace hashlight
