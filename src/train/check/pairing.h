// Which photos the check compares. There are few pairs, however many photos there are.
#pragma once

#include <span>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

struct FramePair {
  const Frame* first = nullptr;
  const Frame* second = nullptr;
};

/// Frames that probably show the same things, even if their poses are in the wrong convention.
std::vector<FramePair> neighboring_pairs(std::span<const Frame* const> frames);

/// Frames that look the same way from as far apart as any do.
std::vector<FramePair> widest_pairs(std::span<const Frame* const> frames);

}  // namespace hashlight
