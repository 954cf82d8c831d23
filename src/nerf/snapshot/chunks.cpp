#include "nerf/snapshot/chunks.h"

#include <zlib.h>

#include <cstring>
#include <memory>
#include <new>

#include "core/fail.h"
#include "device/parallel.h"

namespace hashlight {
namespace {

using ChunkSize = std::uint32_t;

Chunk deflate_parts(std::vector<Chunk> parts) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::size_t room = 0;
  for (const Chunk& part : parts) room += deflateBound(&stream, part.size());
  Chunk packed(room);
  stream.next_out = packed.data();
  stream.avail_out = packed.size();
  for (Chunk& part : parts) {
    stream.next_in = part.data();
    stream.avail_in = part.size();
    deflate(&stream, Z_BLOCK);
    deflateParams(&stream, Z_BEST_SPEED, Z_HUFFMAN_ONLY);
  }
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) fail("zlib could not compress it");
  return {packed.data(), stream.next_out};
}

}  // namespace

void fail_for_damaged_chunk() { fail("has a damaged compact array; copy or save it again"); }

void append_chunks(std::size_t count,
                   const std::function<std::vector<Chunk>(std::size_t)>& parts_of,
                   std::vector<std::uint8_t>& bytes) {
  std::vector<Chunk> chunks(count);
  parallel_for(count, 1, [&](std::size_t i) { chunks[i] = deflate_parts(parts_of(i)); });
  for (const Chunk& chunk : chunks) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(chunk.size() >> shift & 0xff);
    bytes.insert(bytes.end(), chunk.begin(), chunk.end());
  }
}

std::vector<Chunk> read_chunks(std::span<const std::uint8_t> bytes, std::size_t count,
                               std::size_t max_size) {
  std::vector<std::span<const std::uint8_t>> streams;
  while (streams.size() < count) {
    ChunkSize size = 0;
    if (bytes.size() < sizeof size) fail_for_damaged_chunk();
    std::memcpy(&size, bytes.data(), sizeof size);
    if (bytes.size() - sizeof size < size) fail_for_damaged_chunk();
    streams.push_back(bytes.subspan(sizeof size, size));
    bytes = bytes.subspan(sizeof size + size);
  }
  std::vector<Chunk> chunks(count);
  parallel_for(count, 1, [&](std::size_t i) {
    chunks[i].resize(max_size);
    uLongf size = max_size;
    if (uncompress(chunks[i].data(), &size, streams[i].data(), streams[i].size()) != Z_OK) {
      fail_for_damaged_chunk();
    }
    chunks[i].resize(size);
  });
  return chunks;
}

}  // namespace hashlight
