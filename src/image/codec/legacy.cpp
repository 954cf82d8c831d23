// BMP, GIF, PNM, Photoshop, Softimage and TGA, which instant-ngp's datasets may hold, in 8 bits.
#include <stb_image.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "image/codec/formats.h"
#include "image/photo.h"

namespace hashlight {
namespace {

/// stb_image reads zeros past the end of a file, so this keeps track of whether it went there.
struct LegacyStream {
  Bytes rest;
  bool ran_out = false;

  static LegacyStream& of(void* stream) { return *static_cast<LegacyStream*>(stream); }

  Bytes take(std::size_t count) {
    const Bytes taken = rest.first(std::min(count, rest.size()));
    rest = rest.subspan(taken.size());
    return taken;
  }
};

int read_legacy_bytes(void* stream, char* to, int count) {
  constexpr int kReadAhead = 128;  // Only this request may exceed what the decoder needs.
  const Bytes taken = LegacyStream::of(stream).take(count);
  std::ranges::copy(taken, to);
  LegacyStream::of(stream).ran_out |= std::ssize(taken) < (count == kReadAhead ? 1 : count);
  return static_cast<int>(taken.size());
}

constexpr stbi_io_callbacks kLegacyCallbacks{
    read_legacy_bytes, [](void* stream, int count) { LegacyStream::of(stream).take(count); },
    [](void* stream) { return LegacyStream::of(stream).rest.empty() ? 1 : 0; }};

}  // namespace

PhotoHeader read_legacy_header(Bytes file) {
  // Recognising a format rewinds, which only works within memory.
  constexpr std::size_t kMostHeaderBytes = 1 << 16;
  const auto size = static_cast<int>(std::min(file.size(), kMostHeaderBytes));
  PhotoHeader header;
  if (stbi_info_from_memory(file.data(), size, &header.width, &header.height, nullptr) == 0) {
    return {};
  }
  // A BMP whose rows run downwards has a negative height.
  check_photo_size(header.width, std::abs(std::int64_t{header.height}));
  return {header.width, std::abs(header.height)};
}

StoredPhoto decode_legacy(Bytes file, const DecodeOptions& /*options*/) {
  if (read_legacy_header(file).width == 0) {
    fail_to_decode("image", file.empty() ? "the file is empty" : "not of a known format");
  }
  LegacyStream stream{file};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kLegacyCallbacks, &stream, &width, &height, &channels, 4),
      stbi_image_free);
  if (stream.ran_out) fail_to_decode("image", "it is cut short");
  if (!pixels) fail_to_decode("image", "it is damaged, or a rare kind of its format");
  Photo photo = blank_photo(width, height);
  std::copy_n(pixels.get(), photo.bytes.size(), photo.bytes.begin());
  photo.has_alpha = any_transparent(photo);
  return {std::move(photo)};
}

}  // namespace hashlight
