#pragma once

#include <cstdint>

#include "hashlight/vec.h"

namespace hashlight {

/// Mixes all bits of `value` into all bits of the result, one to one (MurmurHash3's finaliser).
HL_HOST_DEVICE std::uint32_t scramble(std::uint32_t value) {
  value = (value ^ (value >> 16)) * 0x85ebca6bU;
  value = (value ^ (value >> 13)) * 0xc2b2ae35U;
  return value ^ (value >> 16);
}

/// Random numbers named by a seed and an index, so that any thread of either backend can draw
/// those of a given ray or cell without shared state.
class Random {
 public:
  HL_HOST_DEVICE Random(std::uint32_t seed, std::uint32_t index)
      : key_(scramble(seed)), counter_(scramble(index)) {}

  HL_HOST_DEVICE std::uint32_t bits() { return scramble((counter_ += 0x9e3779b9U) ^ key_); }

  /// In [0, 1).
  HL_HOST_DEVICE float uniform() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
  HL_HOST_DEVICE Vec3 uniform3() { return {uniform(), uniform(), uniform()}; }

  /// In [0, count).
  HL_HOST_DEVICE std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>((std::uint64_t{bits()} * count) >> 32);
  }

 private:
  std::uint32_t key_;
  std::uint32_t counter_;
};

}  // namespace hashlight
