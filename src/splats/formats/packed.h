// A batch of splats in few bytes that a browser unpacks quickly: a header, and then planes of one
// byte a splat, all in a gzip stream. page/client/splats/records.js reads the same.
//
//   9 planes  Position: for each axis, three bytes of the zigzag-coded step from the last splat
//   4         Colour as red less green, green, and blue less green; opacity
//   3         Logarithms of the scales, against the splat's reach
//   3         Rotation: xyz/w of its quaternion
//   2 each    Harmonics from the second on: brightness, and two differences of colour in one byte
//
// Positions lie on a grid that grows coarser with the distance from a centre, and splats come in
// Morton order, so the steps are small.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hashlight/splats.h"

namespace hashlight::splats {

inline constexpr int kSplatsPerBatch = 1 << 16;

struct BatchHeader {
  std::uint32_t count = 0;
  std::uint32_t total = 0;  ///< In all batches together.
  std::uint32_t degree = 0;
  float unit = 1;  ///< The distance from the centre at which the grid is half as fine.
  float step = 0;  ///< Of the grid at its centre, as a share of the unit.
  Vec3 center;
};

/// It fills in the header's count and step. Parts of harmonics that are under `dead_zone` of their
/// steps become zero, which takes less room; at a half, that is plain rounding.
std::vector<std::uint8_t> pack_batch(std::span<const Splat> splats, BatchHeader header,
                                     float dead_zone = 0.5F);

/// Appends its splats. Throws `Error` for a damaged batch, but does not check their numbers.
BatchHeader unpack_batch(std::span<const std::uint8_t> stream, std::vector<Splat>& splats);

}  // namespace hashlight::splats
