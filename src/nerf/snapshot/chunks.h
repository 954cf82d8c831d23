// A long array as a row of zlib streams, each after its size as a uint32, so that all cores can
// write and read it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace hashlight {

using Chunk = std::vector<std::uint8_t>;

/// Appends `count` chunks to `bytes`. Chunk i is `parts_of(i)`, joined. Each part gets Huffman
/// codes of its own, and the first is also searched for runs.
void append_chunks(std::size_t count,
                   const std::function<std::vector<Chunk>(std::size_t)>& parts_of,
                   std::vector<std::uint8_t>& bytes);

/// Throws unless `bytes` starts with `count` chunks, none longer than `max_size` once inflated.
std::vector<Chunk> read_chunks(std::span<const std::uint8_t> bytes, std::size_t count,
                               std::size_t max_size);

[[noreturn]] void fail_for_damaged_chunk();

}  // namespace hashlight
