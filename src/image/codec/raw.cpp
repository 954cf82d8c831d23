// Camera raw files, developed by LibRaw with the camera's white balance. Nothing adapts to a
// picture's content, so that all photos of a capture are developed alike.
#include <libraw/libraw.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>

#include "image/codec/formats.h"
#include "image/codec/samples.h"

namespace hashlight {
namespace {

void check_raw(int status) {
  if (status == LIBRAW_SUCCESS) return;
  fail_to_decode("camera raw", status < 0 ? libraw_strerror(status) : "it is damaged");
}

/// The file's bytes must outlive it.
class RawFile {
 public:
  explicit RawFile(Bytes file) {
    if (!raw_) throw std::bad_alloc();
    const auto on_damage = [](void* flag, const char*, auto) { *static_cast<bool*>(flag) = true; };
    libraw_set_dataerror_handler(raw_.get(), on_damage, &damaged_);
    // Before version 0.21 the pointer is not const, though nothing is written through it.
    status_ = libraw_open_buffer(raw_.get(), const_cast<std::uint8_t*>(file.data()), file.size());
  }

  bool is_open() const { return status_ == LIBRAW_SUCCESS; }

  PhotoHeader header() const {
    check_raw(status_);
    const libraw_image_sizes_t& sizes = raw_->sizes;
    check_photo_size(sizes.raw_width, sizes.raw_height);
    PhotoHeader upright{sizes.width, sizes.height, true};
    if ((sizes.flip & 4) != 0) std::swap(upright.width, upright.height);
    return upright;
  }

  Photo develop(bool unturned) {
    header();
    libraw_output_params_t& settings = raw_->params;
    settings.use_camera_wb = 1;
    settings.no_auto_bright = 1;
    settings.adjust_maximum_thr = 0;
    settings.user_qual = 2;  // Patterned pixel grouping, which is quick and leaves few fringes.
    settings.output_bps = 16;
    settings.gamm[0] = 1 / 2.4;  // sRGB's curve.
    settings.gamm[1] = 12.92;
    if (unturned) settings.user_flip = 0;
    check_raw(libraw_unpack(raw_.get()));
    if (damaged_) fail_to_decode("camera raw", "it is damaged or truncated");
    check_raw(libraw_dcraw_process(raw_.get()));
    int status = LIBRAW_SUCCESS;
    const std::unique_ptr<libraw_processed_image_t, decltype(&libraw_dcraw_clear_mem)> image(
        libraw_dcraw_make_mem_image(raw_.get(), &status), libraw_dcraw_clear_mem);
    if (!image) fail_to_decode("camera raw", "it cannot be developed");
    const int colors = image->colors < 3 ? 1 : 3;
    return photo_of_samples({.width = image->width,
                             .height = image->height,
                             .colors = colors,
                             .channels = image->colors,
                             .bits = 16,
                             .data = image->data,
                             .row_bytes = std::size_t{2} * image->colors * image->width});
  }

 private:
  std::unique_ptr<libraw_data_t, decltype(&libraw_close)> raw_{libraw_init(0), libraw_close};
  int status_ = LIBRAW_SUCCESS;
  bool damaged_ = false;
};

/// Fujifilm's, Olympus's, Panasonic's and Canon's.
bool has_raw_signature(Bytes file) {
  constexpr std::array kLeads{"FUJIFILM", "IIRO", "IIRS", "MMOR", "IIU"};
  return std::ranges::any_of(kLeads, [&](auto lead) { return has_text_at(file, 0, lead); }) ||
         has_text_at(file, 4, "ftypcrx") || (is_tiff(file) && has_text_at(file, 8, "CR\2"));
}

}  // namespace

bool may_be_raw(Bytes file) { return is_tiff(file) || has_raw_signature(file); }

bool is_raw(Bytes file) {
  if (has_raw_signature(file)) return true;
  if (!is_tiff(file)) return false;
  const TiffContent content = tiff_content(file);
  return content == TiffContent::kRawOrItsPreview ||
         (content == TiffContent::kUnreadable && RawFile(file).is_open());
}

PhotoHeader read_raw_header(Bytes file) { return RawFile(file).header(); }

StoredPhoto decode_raw(Bytes file, const DecodeOptions& options) {
  return {RawFile(file).develop(options.unturned)};
}

}  // namespace hashlight
