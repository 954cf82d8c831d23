// libpng works on one thread, which makes a texture a large part of an export's time on a
// GPU. A PNG's data is one zlib stream, so threads compress strips that are then joined.
#include <zlib.h>

#include <new>

#include "device/parallel.h"
#include "mesh/formats/formats.h"

namespace hashlight {
namespace {

using PngBytes = std::span<const std::uint8_t>;

struct Strip {
  FileBytes deflated;  ///< Empty if memory ran out.
  uLong adler = 0;
  std::size_t plain_size = 0;
};

/// Each byte is stored as its difference from the pixel to the left, which is PNG's filter 1.
Strip deflate_rows(PngBytes rows, std::size_t row_size, std::size_t channels) {
  FileBytes plain;
  plain.reserve(rows.size() + rows.size() / row_size);
  for (std::size_t row = 0; row < rows.size(); row += row_size) {
    plain.push_back(1);
    for (std::size_t i = 0; i < row_size; ++i) {
      plain.push_back(rows[row + i] - (i < channels ? 0 : rows[row + i - channels]));
    }
  }
  z_stream stream{.next_in = plain.data(), .avail_in = static_cast<uInt>(plain.size())};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) return {};
  constexpr std::size_t kFlushBytes = 16;
  FileBytes deflated(deflateBound(&stream, plain.size()) + kFlushBytes);
  stream.next_out = deflated.data();
  stream.avail_out = deflated.size();
  deflate(&stream, Z_SYNC_FLUSH);  // Ends on a whole byte, and not as the last block.
  deflated.resize(stream.total_out);
  deflateEnd(&stream);
  return {std::move(deflated), adler32_z(1, plain.data(), plain.size()), plain.size()};
}

void append_big_endian(FileBytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(FileBytes& bytes, std::string_view type, PngBytes data) {
  append_big_endian(bytes, data.size());
  const std::size_t start = bytes.size();
  append_text(bytes, type);
  append_array(bytes, data);
  append_big_endian(bytes, crc32_z(0, &bytes[start], bytes.size() - start));
}

/// Grey or RGB, with 8 bits a channel.
FileBytes encode_pixels(std::size_t width, std::size_t height, PngBytes pixels) {
  const std::size_t row_size = pixels.size() / height;
  const std::size_t strip_size = 32 * row_size;
  std::vector<Strip> strips(divide_up(pixels.size(), strip_size));
  parallel_for(strips.size(), 1, [&](std::size_t i) {
    const PngBytes rest = pixels.subspan(i * strip_size);
    strips[i] =
        deflate_rows(rest.first(lesser(strip_size, rest.size())), row_size, row_size / width);
  });

  FileBytes header;
  append_big_endian(header, width);
  append_big_endian(header, height);
  append_value(
      header, std::array<std::uint8_t, 5>{8, static_cast<std::uint8_t>(row_size == width ? 0 : 2)});
  FileBytes bytes;
  append_text(bytes, "\x89PNG\r\n\x1a\n");
  append_chunk(bytes, "IHDR", header);
  append_chunk(bytes, "IDAT", FileBytes{0x78, 0x01});  // zlib's header.
  uLong adler = 1;
  for (const Strip& strip : strips) {
    if (strip.deflated.empty()) throw std::bad_alloc();
    append_chunk(bytes, "IDAT", strip.deflated);
    adler = adler32_combine(adler, strip.adler, static_cast<z_off_t>(strip.plain_size));
  }
  FileBytes end{0x03, 0x00};  // An empty last block.
  append_big_endian(end, adler);
  append_chunk(bytes, "IDAT", end);
  append_chunk(bytes, "IEND", {});
  return bytes;
}

}  // namespace

FileBytes encode_texture_png(const Texture& texture) {
  return encode_pixels(texture.size, texture.size,
                       {texture.texels.data()->data(), sizeof(Srgb8) * texture.texels.size()});
}

FileBytes encode_gray_png(int width, int height, std::span<const std::uint8_t> pixels) {
  return encode_pixels(width, height, pixels);
}

}  // namespace hashlight
