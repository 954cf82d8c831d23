#include "splats/formats/compression.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "splats/formats/formats.h"

namespace hashlight::splats {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;
constexpr std::size_t kPiece = 1 << 16;

/// Hands zlib the next part of its input, whose counts have only 32 bits.
void feed(z_stream& stream, std::span<const std::uint8_t>& rest) {
  if (stream.avail_in > 0) return;
  stream.next_in = const_cast<std::uint8_t*>(rest.data());
  stream.avail_in = static_cast<uInt>(std::min(rest.size(), kPiece));
  rest = rest.subspan(stream.avail_in);
}

}  // namespace

void write_gzip(std::span<const std::uint8_t> bytes, std::string comment, std::ostream& out,
                Repeats repeats) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                   repeats == Repeats::kAny ? Z_FILTERED : Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
  gz_header header{};
  if (!comment.empty()) header.comment = reinterpret_cast<Bytef*>(comment.data());
  deflateSetHeader(&stream, &header);
  std::vector<std::uint8_t> piece(kPiece);
  for (int status = Z_OK; status == Z_OK;) {
    feed(stream, bytes);
    stream.next_out = piece.data();
    stream.avail_out = kPiece;
    status = deflate(&stream, bytes.empty() ? Z_FINISH : Z_NO_FLUSH);
    put<std::uint8_t>(out, {piece.data(), kPiece - stream.avail_out});
  }
}

Unzipped read_gzip(std::span<const std::uint8_t> stream, std::size_t limit) {
  z_stream state{};
  if (inflateInit2(&state, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&state, inflateEnd);
  std::vector<char> comment(kPiece + 1);
  gz_header header{.comment = reinterpret_cast<Bytef*>(comment.data()), .comm_max = kPiece};
  inflateGetHeader(&state, &header);
  Unzipped out;
  int status = Z_OK;
  while (status == Z_OK && out.bytes.size() <= limit) {
    feed(state, stream);
    out.bytes.resize(out.bytes.size() + kPiece);
    state.next_out = &out.bytes[out.bytes.size() - kPiece];
    state.avail_out = kPiece;
    status = inflate(&state, Z_NO_FLUSH);
    out.bytes.resize(out.bytes.size() - state.avail_out);
  }
  out.comment = comment.data();
  out.is_whole = status == Z_STREAM_END;
  return out;
}

Unzipped read_zstd(std::span<const std::uint8_t> frames, std::size_t limit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state(ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx);
  if (!state) throw std::bad_alloc();
  ZSTD_inBuffer in{frames.data(), frames.size(), 0};
  Unzipped out;
  for (bool goes_on = true; goes_on && out.bytes.size() <= limit;) {
    out.bytes.resize(out.bytes.size() + kPiece);
    ZSTD_outBuffer piece{&out.bytes[out.bytes.size() - kPiece], kPiece, 0};
    const std::size_t pending = ZSTD_decompressStream(state.get(), &piece, &in);
    out.bytes.resize(out.bytes.size() - kPiece + piece.pos);
    out.is_whole = pending == 0 && in.pos == in.size;
    goes_on =
        !out.is_whole && ZSTD_isError(pending) == 0 && (in.pos < in.size || piece.pos == kPiece);
  }
  return out;
}

}  // namespace hashlight::splats
