#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "image/codec/formats.h"
#include "image/photo.h"

namespace hashlight {
namespace {

/// Empty if the file has none of this name.
std::vector<std::uint8_t> webp_chunk(Bytes file, const char* name) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPChunkIterator found{};
  if (!chunks || WebPDemuxGetChunk(chunks.get(), name, 1, &found) == 0) return {};
  return {found.chunk.bytes, found.chunk.bytes + found.chunk.size};
}

}  // namespace

bool is_webp(Bytes file) { return has_text_at(file, 0, "RIFF") && has_text_at(file, 8, "WEBP"); }

PhotoHeader read_webp_header(Bytes file) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(file.data(), file.size(), &features) != VP8_STATUS_OK) {
    fail_to_decode("WebP", "its header is damaged");
  }
  if (features.has_animation != 0) fail_to_decode("WebP", "it is an animation");
  check_photo_size(features.width, features.height);
  return {features.width, features.height};
}

StoredPhoto decode_webp(Bytes file, const DecodeOptions& /*options*/) {
  const PhotoHeader header = read_webp_header(file);
  Photo photo = blank_photo(header.width, header.height);
  if (WebPDecodeRGBAInto(file.data(), file.size(), photo.bytes.data(), photo.bytes.size(),
                         4 * photo.width) == nullptr) {
    fail_to_decode("WebP", "it is damaged or truncated");
  }
  photo.has_alpha = any_transparent(photo);
  return {std::move(photo), webp_chunk(file, "ICCP")};
}

std::vector<std::uint8_t> read_webp_exif(Bytes file) {
  std::vector<std::uint8_t> exif = webp_chunk(file, "EXIF");
  // Some writers keep the lead of JPEG's segment.
  if (has_text_at(exif, 0, kExifLead)) exif.erase(exif.begin(), exif.begin() + kExifLead.size());
  return exif;
}

}  // namespace hashlight
