#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>

// These rely on <cstdio>, and on each other in this order.
#include <jpeglib.h>

#include <jerror.h>

#include "image/codec/formats.h"
#include "image/photo.h"

namespace hashlight {
namespace {

/// Turns four inks into opaque RGB in place. Adobe's programs store them inverted.
void cmyk_to_rgba(std::span<std::uint8_t> bytes, bool inverted) {
  const auto light = [&](std::uint8_t ink) { return inverted ? ink : 255 - ink; };
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    for (std::size_t c = at; c < at + 3; ++c) {
      bytes[c] = static_cast<std::uint8_t>((light(bytes[c]) * light(bytes[at + 3]) + 127) / 255);
    }
    bytes[at + 3] = 255;
  }
}

class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_warning;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  PhotoHeader read_header(Bytes file) {
    // libjpeg reports errors by a jump to here, so what runs below owns nothing but members.
    if (setjmp(on_error_) != 0) fail_to_decode("JPEG", message_.data());
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, file.data(), file.size());
    jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);  // EXIF.
    jpeg_save_markers(&jpeg_, JPEG_APP0 + 2, 0xffff);  // The colour profile.
    jpeg_read_header(&jpeg_, TRUE);
    check_photo_size(jpeg_.image_width, jpeg_.image_height);
    return {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
  }

  StoredPhoto decode(Bytes file) {
    const PhotoHeader header = read_header(file);
    photo_ = blank_photo(header.width, header.height);
    if (setjmp(on_error_) != 0) fail_to_decode("JPEG", message_.data());
    read_pixels();
    JOCTET* profile = nullptr;
    unsigned size = 0;
    jpeg_read_icc_profile(&jpeg_, &profile, &size);
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
    return {std::move(photo_), {profile, profile + size}};
  }

  std::vector<std::uint8_t> read_exif(Bytes file) {
    read_header(file);
    for (jpeg_saved_marker_ptr saved = jpeg_.marker_list; saved != nullptr; saved = saved->next) {
      const Bytes segment(saved->data, saved->data_length);
      if (has_text_at(segment, 0, kExifLead)) {
        return {segment.begin() + kExifLead.size(), segment.end()};
      }
    }
    return {};
  }

 private:
  /// Stops at the last row, so whatever follows the image is never looked at.
  void read_pixels() {
    const bool cmyk = jpeg_.out_color_space == JCS_CMYK;
    if (!cmyk) jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    for (int y = 0; y < photo_.height; ++y) {
      JSAMPROW row = row_of(photo_, y);
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    if (cmyk) cmyk_to_rgba(photo_.bytes, jpeg_.saw_Adobe_marker != 0);
  }

  static void on_error(j_common_ptr jpeg) {
    auto& self = *static_cast<JpegDecoder*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, self.message_.data());
    std::longjmp(self.on_error_, 1);
  }

  /// libjpeg only warns about lost data and invents the pixels, which would then be learned.
  static void on_warning(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      on_error(jpeg);
    }
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf on_error_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
  Photo photo_;
};

}  // namespace

PhotoHeader read_jpeg_header(Bytes file) { return JpegDecoder().read_header(file); }

std::vector<std::uint8_t> read_jpeg_exif(Bytes file) { return JpegDecoder().read_exif(file); }

StoredPhoto decode_jpeg(Bytes file, const DecodeOptions& /*options*/) {
  return JpegDecoder().decode(file);
}

}  // namespace hashlight
