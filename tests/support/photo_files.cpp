#include "support/photo_files.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <half.h>
#include <libheif/heif.h>
#include <tiffio.h>
#include <webp/encode.h>

#include <cmath>

#include "core/file.h"
#include "support/files.h"
#include "support/packed.h"

namespace hashlight::testing {
namespace {

/// The bytes of the file that `write` makes at the path that it is given.
template <typename Write>
std::string written_by(const Write& write) {
  const ScratchDir dir;
  write((dir / "file").c_str());
  const std::vector<std::uint8_t> bytes = read_file(dir / "file");
  return {bytes.begin(), bytes.end()};
}

std::string tiff_sample(float value, int bits) {
  if (bits == 32) return packed(value);
  return bits == 16 ? packed(static_cast<std::uint16_t>(std::lround(value * 65535)))
                    : packed(static_cast<std::uint8_t>(std::lround(value * 255)));
}

void describe_tiff(TIFF* tiff, int width, int height, int photometric, const TiffOptions& options) {
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, options.channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, options.bits);
  TIFFSetField(tiff, TIFFTAG_ORIENTATION, options.orientation);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
               options.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_MAKE, "Test");
  TIFFSetField(tiff, TIFFTAG_MODEL, "Camera");
  if (options.bits == 32) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  const std::uint16_t alpha =
      options.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (options.channels % 2 == 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  if (!options.profile.empty()) {
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(options.profile.size()),
                 options.profile.data());
  }
}

void write_tiff_blocks(TIFF* tiff, int width, int height, const std::vector<float>& samples,
                       const TiffOptions& options) {
  constexpr int kSide = 16;
  const int columns = options.tiled ? kSide : width;
  if (options.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kSide);
  TIFFSetField(tiff, options.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kSide);
  const int together = options.planar ? 1 : options.channels;
  std::uint32_t number = 0;
  for (int plane = 0; plane < options.channels; plane += together) {
    for (int top = 0; top < height; top += kSide) {
      for (int left = 0; left < width; left += columns) {
        std::string block;
        const int rows = options.tiled ? kSide : std::min(kSide, height - top);
        for (int i = 0; i < rows * columns * together; ++i) {
          const int x = std::min(left + i / together % columns, width - 1);
          const int y = std::min(top + i / together / columns, height - 1);
          const int at = (y * width + x) * options.channels + plane + i % together;
          block += tiff_sample(samples[at], options.bits);
        }
        const auto write = options.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        write(tiff, number++, block.data(), std::ssize(block));
      }
    }
  }
}

/// A directory of TIFF entries, by tag: the type, the count and the bytes.
using TiffEntries = std::map<std::uint16_t, std::tuple<std::uint16_t, std::uint32_t, std::string>>;

/// `pixels` start at byte 8.
std::string tiff_by_hand(const std::string& pixels, const TiffEntries& entries) {
  std::string body = pixels, directory = packed(static_cast<std::uint16_t>(entries.size()));
  const auto end = [&] { return packed(static_cast<std::uint32_t>(8 + body.size())); };
  for (const auto& [tag, entry] : entries) {
    auto [type, count, value] = entry;
    directory += packed(tag, type, count);
    directory += value.size() > 4 ? end() : value + std::string(4 - value.size(), '\0');
    if (value.size() > 4) body += value;
  }
  return packed('I', 'I', '*', '\0') + end() + body + directory + packed(0U);
}

}  // namespace

std::string encode_tiff(int width, const std::vector<float>& samples, const TiffOptions& options) {
  return written_by([&](const char* path) {
    const int height = static_cast<int>(samples.size()) / width / options.channels;
    const int grey = options.white_is_zero ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    TIFF* const tiff = TIFFOpen(path, options.big_endian ? "wb" : "wl");
    describe_tiff(tiff, width, height, options.channels < 3 ? grey : PHOTOMETRIC_RGB, options);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    write_tiff_blocks(tiff, width, height, samples, options);
    TIFFClose(tiff);
  });
}

std::string encode_dng(std::array<float, 3> color, int orientation) {
  constexpr int kWidth = 64, kHeight = 48;
  color[0] /= 2;
  std::string mosaic;
  for (int i = 0; i < kWidth * kHeight; ++i)
    mosaic += tiff_sample(color[i % 2 + i / kWidth % 2], 16);
  std::string xyz_to_camera;  // sRGB's matrix, with red halved.
  for (const int value : {16203, -7686, -2493, -9689, 18758, 415, 557, -2040, 10570}) {
    xyz_to_camera += packed(value, 10000);
  }
  const auto number = [](int value) {
    return TiffEntries::mapped_type{TIFF_LONG, 1, packed(value)};
  };
  const auto small = [](std::uint16_t value) {
    return TiffEntries::mapped_type{TIFF_SHORT, 1, packed(value)};
  };
  return tiff_by_hand(mosaic,
                      {{TIFFTAG_IMAGEWIDTH, number(kWidth)},
                       {TIFFTAG_IMAGELENGTH, number(kHeight)},
                       {TIFFTAG_BITSPERSAMPLE, small(16)},
                       {TIFFTAG_COMPRESSION, small(COMPRESSION_NONE)},
                       {TIFFTAG_PHOTOMETRIC, small(PHOTOMETRIC_CFA)},
                       {TIFFTAG_MAKE, {TIFF_ASCII, 4, packed('A', 'n', 'y', '\0')}},
                       {TIFFTAG_STRIPOFFSETS, number(8)},
                       {TIFFTAG_ORIENTATION, small(orientation)},
                       {TIFFTAG_SAMPLESPERPIXEL, small(1)},
                       {TIFFTAG_STRIPBYTECOUNTS, number(2 * kWidth * kHeight)},
                       {TIFFTAG_CFAREPEATPATTERNDIM, {TIFF_SHORT, 2, packed(0x20002)}},
                       {TIFFTAG_CFAPATTERN, {TIFF_BYTE, 4, packed('\0', '\1', '\1', '\2')}},
                       {TIFFTAG_DNGVERSION, {TIFF_BYTE, 4, packed('\1', '\4', '\0', '\0')}},
                       {TIFFTAG_COLORMATRIX1, {TIFF_SRATIONAL, 9, xyz_to_camera}},
                       {TIFFTAG_ASSHOTNEUTRAL, {TIFF_RATIONAL, 3, packed(1, 2, 1, 1, 1, 1)}}});
}

std::string encode_webp(int width, const std::vector<std::uint8_t>& rgba) {
  std::uint8_t* bytes = nullptr;
  const int height = static_cast<int>(rgba.size()) / 4 / width;
  const std::size_t size = WebPEncodeLosslessRGBA(rgba.data(), width, height, 4 * width, &bytes);
  std::string file(bytes, bytes + size);
  WebPFree(bytes);
  return file;
}

std::string encode_heic(std::array<std::uint8_t, 3> color, bool display_p3) {
  constexpr int kWidth = 64, kHeight = 32;
  if (heif_have_encoder_for_format(heif_compression_HEVC) == 0) return "";
  heif_image* image = nullptr;
  heif_image_create(kWidth, kHeight, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &image);
  heif_image_add_plane(image, heif_channel_interleaved, kWidth, kHeight, 8);
  int stride = 0;
  std::uint8_t* const rows = heif_image_get_plane(image, heif_channel_interleaved, &stride);
  for (int i = 0; i < stride * kHeight; ++i) rows[i] = color[i % stride % 3];
  heif_color_profile_nclx* const space = heif_nclx_color_profile_alloc();
  if (display_p3) space->color_primaries = heif_color_primaries_SMPTE_EG_432_1;
  heif_image_set_nclx_color_profile(image, space);

  heif_context* const context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  heif_context_get_encoder_for_format(context, heif_compression_HEVC, &encoder);
  heif_encoder_set_lossy_quality(encoder, 95);
  heif_encoding_options* const options = heif_encoding_options_alloc();
  options->macOS_compatibility_workaround_no_nclx_profile = 0;
  options->output_nclx_profile = space;
  heif_context_encode_image(context, image, encoder, options, nullptr);
  std::string file =
      written_by([&](const char* path) { heif_context_write_to_file(context, path); });
  heif_encoding_options_free(options);
  heif_encoder_release(encoder);
  heif_context_free(context);
  heif_nclx_color_profile_free(space);
  heif_image_release(image);
  return file;
}

std::string encode_exr_channels(int width,
                                const std::map<std::string, std::vector<float>>& channels,
                                const ExrOptions& options) {
  const int height = static_cast<int>(channels.begin()->second.size()) / width;
  Imf::Header header(width, height);
  header.compression() = static_cast<Imf::Compression>(options.compression);
  header.lineOrder() = options.upward ? Imf::DECREASING_Y : Imf::INCREASING_Y;
  if (const auto& box = options.display) {
    header.displayWindow() = {{(*box)[0], (*box)[1]}, {(*box)[2], (*box)[3]}};
  }
  if (options.aces) {
    Imf::addChromaticities(
        header, {{0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}});
  }
  std::map<std::string, std::vector<half>> planes;
  Imf::FrameBuffer buffer;
  for (const auto& [name, values] : channels) {
    planes[name].assign(values.begin(), values.end());
    header.channels().insert(name, Imf::Channel(Imf::HALF));
    buffer.insert(name, Imf::Slice::Make(Imf::HALF, planes[name].data(), header.dataWindow()));
  }
  Imf::StdOSStream stream;
  if (options.tiled) {
    header.setTileDescription({16, 16});
    Imf::TiledOutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  } else {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(height);
  }
  return stream.str();
}

}  // namespace hashlight::testing

/// The HEIC encoder leaks, and only tests use it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libx265"; }
