// The first picture of a TIFF file. Grey and RGB keep their precision. libtiff brings the rest,
// such as palettes, CMYK and YCbCr, to 8 bits.
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <mutex>

#include "image/codec/formats.h"
#include "image/codec/samples.h"

namespace hashlight {
namespace {

/// Before version 4.5, libtiff has one error handler for all files.
thread_local std::array<char, 160> tiff_message;

void keep_tiff_message(const char* /*module*/, const char* format, std::va_list values) {
  static_cast<void>(std::vsnprintf(tiff_message.data(), tiff_message.size(), format, values));
}

/// The file's bytes must outlive it.
class TiffFile {
 public:
  explicit TiffFile(Bytes file) : file_(file) {
    static std::once_flag handlers;
    std::call_once(handlers, [] {
      TIFFSetErrorHandler(keep_tiff_message);
      TIFFSetWarningHandler(nullptr);
    });
    tiff_message = {"it is damaged"};
    tiff_.reset(TIFFClientOpen(
        "TIFF", "rm", this, on_read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; },
        on_seek, [](thandle_t) { return 0; },
        [](thandle_t self) { return toff_t{of(self).file_.size()}; }, nullptr, nullptr));
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  TiffContent content() const {
    if (!tiff_) return TiffContent::kUnreadable;
    constexpr int kLinearRaw = 34892;
    const int photometric = tag(TIFFTAG_PHOTOMETRIC);
    if (photometric == PHOTOMETRIC_CFA || photometric == kLinearRaw ||
        tag<const void*>(TIFFTAG_DNGVERSION) != nullptr ||
        (tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
      return TiffContent::kRawOrItsPreview;
    }
    return tag(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP ? TiffContent::kFloats
                                                            : TiffContent::kIntegers;
  }

  int orientation() const { return tiff_ ? tag(TIFFTAG_ORIENTATION) : ORIENTATION_TOPLEFT; }

  PhotoHeader header() const {
    check(tiff_ != nullptr);
    const auto width = tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    check_photo_size(width, height);
    return {static_cast<int>(width), static_cast<int>(height), tag(TIFFTAG_BITSPERSAMPLE) > 8};
  }

  std::vector<std::uint8_t> profile() const {
    std::uint32_t size = 0;
    const std::uint8_t* bytes = nullptr;
    if (TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &size, &bytes) == 0) return {};
    return {bytes, bytes + size};
  }

  /// They last as long as this object, and come in the order they are stored.
  Samples read_samples() {
    constexpr int kMaxChannels = 8;
    const PhotoHeader size = header();
    const int photometric = tag(TIFFTAG_PHOTOMETRIC);
    Samples samples{.width = size.width,
                    .height = size.height,
                    .colors = photometric == PHOTOMETRIC_RGB ? 3 : 1,
                    .channels = tag(TIFFTAG_SAMPLESPERPIXEL),
                    .bits = tag(TIFFTAG_BITSPERSAMPLE)};
    if (samples.channels < samples.colors || samples.channels > kMaxChannels) {
      fail_to_decode("TIFF", "it has too few or too many channels");
    }
    const Block block = block_of(size);
    const bool floats = content() == TiffContent::kFloats;
    const bool usual_bits = floats ? samples.bits == 32 : samples.bits == 8 || samples.bits == 16;
    if (usual_bits && (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK)) {
      read_blocks(block, samples);
    } else {
      samples = read_as_rgba(size);
    }
    return samples;
  }

 private:
  /// The size of a strip or a tile.
  struct Block {
    std::size_t width, height;
  };

  static TiffFile& of(thandle_t self) { return *static_cast<TiffFile*>(self); }

  static tmsize_t on_read(thandle_t self, void* out, tmsize_t count) {
    TiffFile& file = of(self);
    const Bytes rest = file.file_.subspan(std::min<toff_t>(file.at_, file.file_.size()));
    const Bytes taken = rest.first(std::min<std::size_t>(count, rest.size()));
    std::ranges::copy(taken, static_cast<std::uint8_t*>(out));
    file.at_ += taken.size();
    return std::ssize(taken);
  }

  static toff_t on_seek(thandle_t self, toff_t offset, int whence) {
    TiffFile& file = of(self);
    file.at_ =
        offset + (whence == SEEK_CUR ? file.at_ : 0) + (whence == SEEK_END ? file.file_.size() : 0);
    return file.at_;
  }

  static void check(bool fine) {
    if (!fine) fail_to_decode("TIFF", tiff_message.data());
  }

  template <typename Value = std::uint16_t>
  Value tag(ttag_t name) const {
    Value value{};
    TIFFGetFieldDefaulted(tiff_.get(), name, &value);
    return value;
  }

  Block block_of(const PhotoHeader& size) const {
    const std::size_t width = size.width, height = size.height;
    if (TIFFIsTiled(tiff_.get()) == 0) {
      return {width, std::clamp<std::size_t>(tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1, height)};
    }
    constexpr std::size_t kLargeTile = 1024;
    const Block tile{tag<std::uint32_t>(TIFFTAG_TILEWIDTH), tag<std::uint32_t>(TIFFTAG_TILELENGTH)};
    if (tile.width * tile.height == 0 || tile.width > width + kLargeTile ||
        tile.height > height + kLargeTile) {
      fail_to_decode("TIFF", "its tiles do not fit its size");
    }
    return tile;
  }

  void read_blocks(Block block, Samples& samples) {
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    samples.premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;

    // A block holds whole pixels, or else one channel of them.
    const int planes = tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples.channels : 1;
    const std::size_t pixel = std::size_t{1} * samples.channels * samples.sample_bytes();
    const std::size_t piece = pixel / planes;
    const std::size_t width = samples.width, height = samples.height;
    pixels_.resize(width * height * pixel);
    std::vector<std::uint8_t> pieces(block.width * block.height * piece);
    for (int plane = 0; plane < planes; ++plane) {
      for (std::size_t top = 0; top < height; top += block.height) {
        for (std::size_t left = 0; left < width; left += block.width) {
          read_block(left, top, plane, pieces);
          for (std::size_t y = top; y < std::min(top + block.height, height); ++y) {
            for (std::size_t x = left; x < std::min(left + block.width, width); ++x) {
              std::copy_n(&pieces[((y - top) * block.width + x - left) * piece], piece,
                          &pixels_[(y * width + x) * pixel + plane * piece]);
            }
          }
        }
      }
    }
    samples.data = pixels_.data();
    samples.row_bytes = width * pixel;
  }

  void read_block(std::uint32_t x, std::uint32_t y, std::uint16_t plane,
                  std::span<std::uint8_t> out) const {
    TIFF* const tiff = tiff_.get();
    check(0 < (TIFFIsTiled(tiff) != 0
                   ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), out.data(),
                                         std::ssize(out))
                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), out.data(),
                                          std::ssize(out))));
  }

  Samples read_as_rgba(const PhotoHeader& size) {
    const std::size_t row_bytes = std::size_t{4} * size.width;
    pixels_.resize(row_bytes * size.height);
    // Asking for the file's own orientation leaves the pixels in their order.
    check(TIFFReadRGBAImageOriented(tiff_.get(), size.width, size.height,
                                    reinterpret_cast<std::uint32_t*>(pixels_.data()), orientation(),
                                    /*stop on errors*/ 1) != 0);
    return {.width = size.width,
            .height = size.height,
            .channels = 4,
            .premultiplied = true,
            .data = pixels_.data(),
            .row_bytes = row_bytes};
  }

  Bytes file_;
  toff_t at_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
  std::vector<std::uint8_t> pixels_;
};

}  // namespace

bool is_tiff(Bytes file) {
  using namespace std::string_view_literals;
  constexpr std::array kLeads{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::any_of(kLeads, [&](auto lead) { return has_text_at(file, 0, lead); });
}

TiffContent tiff_content(Bytes file) { return TiffFile(file).content(); }

PhotoHeader read_tiff_header(Bytes file) { return TiffFile(file).header(); }

StoredPhoto decode_tiff(Bytes file, const DecodeOptions& /*options*/) {
  TiffFile tiff(file);
  StoredPhoto stored{photo_of_samples(tiff.read_samples())};
  // The profile of floats describes linear light, which they no longer are.
  if (tiff.content() != TiffContent::kFloats) stored.profile = tiff.profile();
  return stored;
}

DepthMap decode_tiff_depth(Bytes file) {
  return depths_in_red(image_of_samples(TiffFile(file).read_samples()));
}

int read_tiff_orientation(Bytes file) { return TiffFile(file).orientation(); }

}  // namespace hashlight
