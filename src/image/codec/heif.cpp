// HEIC and AVIF. Their turns and crops are part of the picture, and libheif applies them.
#include <libheif/heif.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/fail.h"
#include "image/codec/color_profile.h"
#include "image/codec/formats.h"
#include "image/codec/samples.h"

namespace hashlight {
namespace {

void check_heif(const heif_error& error) {
  if (error.code != heif_error_Ok) fail_to_decode("HEIF", error.message);
}

/// The primary picture of a file, whose bytes must outlive it.
class HeifPicture {
 public:
  explicit HeifPicture(Bytes file) {
    check_heif(heif_context_read_from_memory_without_copy(context_.get(), file.data(), file.size(),
                                                          nullptr));
    heif_image_handle* handle = nullptr;
    check_heif(heif_context_get_primary_image_handle(context_.get(), &handle));
    handle_.reset(handle);
    header_ = {heif_image_handle_get_width(handle), heif_image_handle_get_height(handle),
               heif_image_handle_get_luma_bits_per_pixel(handle) > 8};
    check_photo_size(header_.width, header_.height);
  }

  const PhotoHeader& header() const { return header_; }

  Photo decode(bool unturned) const {
    const bool alpha = heif_image_handle_has_alpha_channel(handle_.get()) != 0;
    const heif_chroma layout =
        header_.wide
            ? (alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
            : (alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
        heif_decoding_options_alloc(), heif_decoding_options_free);
    options->ignore_transformations = unturned ? 1 : 0;
    heif_image* image = nullptr;
    check_heif(
        heif_decode_image(handle_.get(), &image, heif_colorspace_RGB, layout, options.get()));
    const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(image,
                                                                           heif_image_release);
    constexpr heif_channel kAll = heif_channel_interleaved;
    int stride = 0;
    const std::uint8_t* data = heif_image_get_plane_readonly(image, kAll, &stride);
    const int bits = header_.wide ? heif_image_get_bits_per_pixel_range(image, kAll) : 8;
    if (data == nullptr || bits > 16 || (bits > 8) != header_.wide) {
      fail_to_decode("HEIF", "its pixels are not as its header states");
    }
    return photo_of_samples({.width = heif_image_get_width(image, kAll),
                             .height = heif_image_get_height(image, kAll),
                             .channels = alpha ? 4 : 3,
                             .bits = bits,
                             .data = data,
                             .row_bytes = static_cast<std::size_t>(stride)});
  }

  /// The file's own, or else one made from the primaries that it names.
  std::vector<std::uint8_t> profile() const {
    std::vector<std::uint8_t> icc(heif_image_handle_get_raw_color_profile_size(handle_.get()));
    if (!icc.empty()) {
      check_heif(heif_image_handle_get_raw_color_profile(handle_.get(), icc.data()));
      return icc;
    }
    heif_color_profile_nclx* named = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle_.get(), &named).code != heif_error_Ok) {
      return {};
    }
    const heif_color_profile_nclx c = *named;
    heif_nclx_color_profile_free(named);
    if (c.transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
        c.transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG) {
      fail("HEIF with a PQ or HLG curve is not supported; export it as an SDR photo or as EXR");
    }
    if (!(c.color_primary_white_y > 0)) return {};
    return profile_with({{c.color_primary_red_x, c.color_primary_red_y},
                         {c.color_primary_green_x, c.color_primary_green_y},
                         {c.color_primary_blue_x, c.color_primary_blue_y},
                         {c.color_primary_white_x, c.color_primary_white_y}});
  }

  std::vector<std::uint8_t> exif() const {
    heif_item_id id = 0;
    if (heif_image_handle_get_list_of_metadata_block_IDs(handle_.get(), "Exif", &id, 1) < 1) {
      return {};
    }
    std::vector<std::uint8_t> block(heif_image_handle_get_metadata_size(handle_.get(), id));
    if (block.size() < 4) return {};
    check_heif(heif_image_handle_get_metadata(handle_.get(), id, block.data()));
    // It starts with the length of what comes before the TIFF structure: 0 or 6, in four bytes.
    const Bytes structure = Bytes(block).subspan(std::min<std::size_t>(4 + block[3], block.size()));
    return {structure.begin(), structure.end()};
  }

 private:
  std::unique_ptr<heif_context, decltype(&heif_context_free)> context_{heif_context_alloc(),
                                                                       heif_context_free};
  std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle_{
      nullptr, heif_image_handle_release};
  PhotoHeader header_;
};

}  // namespace

bool is_heif(Bytes file) {
  constexpr std::array kBrands{"ftyphe", "ftypmif", "ftypmsf1", "ftypavi"};
  return std::ranges::any_of(kBrands, [&](auto brand) { return has_text_at(file, 4, brand); });
}

PhotoHeader read_heif_header(Bytes file) { return HeifPicture(file).header(); }

StoredPhoto decode_heif(Bytes file, const DecodeOptions& options) {
  const HeifPicture picture(file);
  return {picture.decode(options.unturned), picture.profile()};
}

std::vector<std::uint8_t> read_heif_exif(Bytes file) { return HeifPicture(file).exif(); }

}  // namespace hashlight
