// OpenEXR files of any compression, in lines or tiles, with one layer or many.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <Iex.h>
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "core/fail.h"
#include "core/names.h"
#include "image/codec/color_profile.h"
#include "image/codec/formats.h"
#include "image/codec/linear.h"
#include "image/codec/samples.h"

namespace hashlight {
namespace {

class ExrStream : public Imf::IStream {
 public:
  explicit ExrStream(Bytes file) : Imf::IStream(""), file_(file) {}

  bool read(char* out, int count) override {
    if (count < 0 || at_ > file_.size() || std::cmp_greater(count, file_.size() - at_)) {
      throw Iex::InputExc("the file is truncated");
    }
    std::ranges::copy(file_.subspan(at_, count), out);
    at_ += count;
    return at_ < file_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t position) override { at_ = position; }

 private:
  Bytes file_;
  std::uint64_t at_ = 0;
};

/// Runs `work`, and turns the library's exceptions into ours.
template <typename Work>
auto with_exr_errors(const Work& work) {
  try {
    return work();
  } catch (const Iex::BaseExc& error) {
    // It starts by naming the file, which has no name here.
    const std::string_view text = error.what();
    const std::size_t name = text.rfind("\"\". ");
    fail_to_decode("EXR", name == std::string_view::npos ? text : text.substr(name + 4));
  }
}

PhotoHeader size_of_window(const Imath::Box2i& window) {
  const std::int64_t width = std::int64_t{window.max.x} - window.min.x + 1;
  const std::int64_t height = std::int64_t{window.max.y} - window.min.y + 1;
  check_photo_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height), true};
}

std::vector<std::string> channel_names(const Imf::Header& header) {
  std::vector<std::string> names;
  for (auto item = header.channels().begin(); item != header.channels().end(); ++item) {
    names.emplace_back(item.name());
  }
  return names;
}

void check_exr_limits(const Imf::Header& header) {
  constexpr std::int64_t kMaxValues = 1 << 30;
  size_of_window(header.displayWindow());
  const PhotoHeader data = size_of_window(header.dataWindow());
  const std::int64_t channels = std::ssize(channel_names(header));
  if (channels * data.width * data.height > kMaxValues) {
    throw ImplausibleSize(
        fmt::format("{} channels of {}x{} are over 2^30 values; export only colour and alpha",
                    channels, data.width, data.height));
  }
  if (header.hasTileDescription()) {
    check_photo_size(header.tileDescription().xSize, header.tileDescription().ySize);
  }
}

/// One for each part. They are vetted here, since opening the file allocates by what they state.
std::vector<Imf::Header> read_exr_headers(Bytes file) {
  constexpr std::size_t kMaxParts = 256;
  ExrStream stream(file);
  stream.seekg(4);
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  std::vector<Imf::Header> headers;
  do {
    if (headers.size() == kMaxParts) fail("it has over {} parts; export fewer layers", kMaxParts);
    headers.emplace_back().readFrom(stream, version);
    check_exr_limits(headers.back());
  } while (Imf::isMultiPart(version) && !has_text_at(file, stream.tellg(), {"\0", 1}));
  return headers;
}

/// The channels that make up a picture: red, green, blue and alpha. An empty name is none.
struct ExrLayer {
  int part = 0;
  std::array<std::string, 4> channels;
};

/// The first channel that fits a pattern, and the first pattern that one fits. Patterns are in
/// lower case; a leading dot stands for any prefix.
ExrLayer find_exr_channel(std::span<const Imf::Header> headers,
                          std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) {
    for (int part = 0; part < std::ssize(headers); ++part) {
      for (const std::string& name : channel_names(headers[part])) {
        const std::string lower = '.' + lower_case(name);
        if (pattern[0] == '.' ? lower.ends_with(pattern) : lower.substr(1) == pattern) {
          return {part, {name}};
        }
      }
    }
  }
  const std::vector<std::string> names = channel_names(headers[0]);
  if (names.empty()) fail_to_decode("EXR", "it has no channels");
  return {0, {names[0]}};
}

ExrLayer color_layer(std::span<const Imf::Header> headers) {
  ExrLayer layer =
      find_exr_channel(headers, {"r", "y", ".combined.r", ".rgba.r", ".image.r", ".r", ".y"});
  const std::string& red = layer.channels[0];
  for (const std::string& name : channel_names(headers[layer.part])) {
    const std::size_t last = red.size() - 1;
    if (name == red || name.size() != red.size() || !name.starts_with(red.substr(0, last)))
      continue;
    const std::size_t index = std::string_view("gba").find(lower_case(name).back());
    if (index != std::string_view::npos) layer.channels[1 + index] = name;
  }
  return layer;
}

/// Luminance with subsampled chroma, which only the library's RGBA interface turns into colour.
void read_luminance_and_chroma(Bytes file, LinearImage& image) {
  ExrStream stream(file);
  Imf::RgbaInputFile input(stream, /*numThreads=*/0);
  const Imath::Box2i window = input.dataWindow();
  std::vector<Imf::Rgba> pixels(image.texels.size(), Imf::Rgba(0, 0, 0));
  input.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, image.width);
  input.readPixels(window.min.y, window.max.y);
  std::ranges::transform(pixels, image.texels.begin(), [](const Imf::Rgba& pixel) {
    return Texel{{pixel.r, pixel.g, pixel.b}, pixel.a};
  });
}

void read_exr_channels(Bytes file, const ExrLayer& layer, LinearImage& image) {
  ExrStream stream(file);
  Imf::MultiPartInputFile parts(stream, /*numThreads=*/0, /*reconstructChunkOffsetTable=*/false);
  Imf::InputPart input(parts, layer.part);
  const Imath::Box2i window = input.header().dataWindow();
  Texel& first = image.texels[0];
  const std::array places{&first.rgb.x, &first.rgb.y, &first.rgb.z, &first.alpha};
  Imf::FrameBuffer buffer;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (layer.channels[i].empty()) continue;
    buffer.insert(layer.channels[i], Imf::Slice::Make(Imf::FLOAT, places[i], window, sizeof(Texel),
                                                      sizeof(Texel) * image.width));
  }
  input.setFrameBuffer(buffer);
  input.readPixels(window.min.y, window.max.y);
  if (!layer.channels[1].empty()) return;
  for (Texel& texel : image.texels) texel.rgb.y = texel.rgb.z = texel.rgb.x;
}

/// The picture is the display window. It is empty where the data window does not reach.
LinearImage as_displayed(LinearImage data, const Imf::Header& header) {
  if (header.dataWindow() == header.displayWindow()) return data;
  const PhotoHeader size = size_of_window(header.displayWindow());
  LinearImage shown{size.width, size.height};
  shown.texels.reserve(std::size_t{1} * size.width * size.height);
  const std::int64_t left = std::int64_t{header.displayWindow().min.x} - header.dataWindow().min.x;
  const std::int64_t top = std::int64_t{header.displayWindow().min.y} - header.dataWindow().min.y;
  for (std::int64_t y = top; y < top + size.height; ++y) {
    for (std::int64_t x = left; x < left + size.width; ++x) {
      const bool stored = x >= 0 && y >= 0 && x < data.width && y < data.height;
      shown.texels.push_back(stored ? data.texels[y * data.width + x] : Texel{});
    }
  }
  return shown;
}

LinearImage read_exr_layer(Bytes file, const Imf::Header& header, const ExrLayer& layer) {
  const PhotoHeader size = size_of_window(header.dataWindow());
  LinearImage image = LinearImage::filled(size.width, size.height, {});
  if (layer.part == 0 && header.channels().findChannel("RY") != nullptr) {
    read_luminance_and_chroma(file, image);
  } else {
    read_exr_channels(file, layer, image);
  }
  return as_displayed(std::move(image), header);
}

LinearImage read_exr_light(Bytes file, bool as_data) {
  return with_exr_errors([&] {
    const std::vector<Imf::Header> headers = read_exr_headers(file);
    const ExrLayer layer = color_layer(headers);
    const Imf::Header& header = headers[layer.part];
    LinearImage image = read_exr_layer(file, header, layer);
    if (!as_data && Imf::hasChromaticities(header)) {
      const Imf::Chromaticities& c = Imf::chromaticities(header);
      const auto xy = [](const Imath::V2f& point) { return Vec2{point.x, point.y}; };
      if (c != Imf::Chromaticities()) {
        convert_to_srgb(image, {xy(c.red), xy(c.green), xy(c.blue), xy(c.white)});
      }
    }
    return image;
  });
}

}  // namespace

PhotoHeader read_exr_header(Bytes file) {
  return with_exr_errors([&] { return size_of_window(read_exr_headers(file)[0].displayWindow()); });
}

DepthMap decode_exr_depth(Bytes file) {
  return with_exr_errors([&] {
    const std::vector<Imf::Header> headers = read_exr_headers(file);
    const ExrLayer layer = find_exr_channel(
        headers, {"z", ".depth.z", ".depth.v", ".depth", ".depth.r", "r", "y", "v", ".z"});
    return depths_in_red(read_exr_layer(file, headers[layer.part], layer));
  });
}

LinearImage decode_linear_exr(Bytes file) {
  const PhotoHeader size = read_exr_header(file);
  check_room_for_texels(size.width, size.height);
  return read_exr_light(file, /*as_data=*/false);
}

StoredPhoto decode_exr(Bytes file, const DecodeOptions& options) {
  return {photo_of_light(read_exr_light(file, options.as_data), !options.straight_exr)};
}

}  // namespace hashlight
