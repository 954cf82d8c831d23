// An array of gradients that all threads add to.
#pragma once

#include "path_tracer/model/atomics.h"
#include "path_tracer/model/texture.h"

namespace hashlight::tracing {

/// Nearly every path adds to a few busy sums. Those have a slot with many copies behind the array,
/// so that threads seldom collide and sums stay small enough for floats. The first places, which
/// are those of constants and tiny textures, each have a slot. Each other slot goes to the first
/// place that asks for it, which is most likely a busy one, such as a texel of the sun.
struct GradientSums {
  static constexpr std::uint32_t kFixedSlots = 1024, kOpenSlots = 1021, kCopies = 128;

  Texel* sums = nullptr;
  std::uint32_t size = 0;
  std::uint32_t* owners = nullptr;  ///< The place that has each open slot, or 0.

  HL_HOST_DEVICE std::uint32_t slots() const { return lesser(size, kFixedSlots + kOpenSlots); }
  HL_HOST_DEVICE std::uint32_t size_with_copies() const { return size + kCopies * slots(); }
  HL_HOST_DEVICE Texel& copy_of(std::uint32_t slot, std::uint32_t copy) const {
    return sums[size + copy * slots() + slot];
  }

  /// `item` is that of the caller's job.
  HL_HOST_DEVICE void add(std::uint32_t item, std::uint32_t place, Vec3 value) const {
    if (value == Vec3{} || !is_finite(value)) return;
    std::uint32_t slot = place;
    if (place >= kFixedSlots) {
      const std::uint32_t open = (place - kFixedSlots) % kOpenSlots;
      if (!claim(owners[open], place)) return add_atomically(sums[place], value);
      slot = kFixedSlots + open;
    }
    add_atomically(copy_of(slot, item % kCopies), value);
  }

  /// Passes the gradient of a map's value at `uv` on to its texels, or else to its factor.
  HL_HOST_DEVICE void add(std::uint32_t item, const Map& map, Uv<float> uv, Vec3 value) const {
    if (value == Vec3{}) return;
    if (!map.has_texture()) return add(item, map.first, value);
    map.each_tap(uv, [&](std::uint32_t place, float weight) {
      add(item, place, value * map.factor * weight);
    });
  }
};

/// Gives the place that has a slot the total of its copies.
struct FoldCopies {
  GradientSums gradients;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t slot) const {
    const bool is_open = slot >= GradientSums::kFixedSlots;
    const std::uint32_t place = is_open ? gradients.owners[slot - GradientSums::kFixedSlots] : slot;
    if (is_open && place == 0) return 0;
    Vec3 total;
    for (std::uint32_t copy = 0; copy < GradientSums::kCopies; ++copy) {
      total += gradients.copy_of(slot, copy).rgb;
    }
    gradients.sums[place] = {total};
    return 0;
  }
};

}  // namespace hashlight::tracing
