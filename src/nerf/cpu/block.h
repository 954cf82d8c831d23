// Samples go through the network in blocks, small enough that a layer stays in the L1 cache. A
// block is stored by rows, one for each neuron, so that a vector's lanes are different samples.
#pragma once

#include "hashlight/vec.h"

namespace hashlight::cpu {

inline constexpr int kBlockSize = 64;

/// One value for each sample of a block.
struct alignas(64) Row {
  float values[kBlockSize]{};

  float& operator[](int slot) { return values[slot]; }
  const float& operator[](int slot) const { return values[slot]; }
};

/// One vector for each sample of a block.
struct Row3 {
  Row x, y, z;

  Vec3 at(int slot) const { return {x[slot], y[slot], z[slot]}; }
  void set(int slot, Vec3 value) {
    x[slot] = value.x;
    y[slot] = value.y;
    z[slot] = value.z;
  }
};

}  // namespace hashlight::cpu
