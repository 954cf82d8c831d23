// Pictures that a field draws from between its photos. A field guesses unseen views better than
// splats do, which explain few photos with fog and needles. So the splats learn from these too
// (after Niemeyer et al., "RadSplat", 2024).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hashlight/renderable.h"
#include "splats/lesson.h"

namespace hashlight::splats {

struct FieldView {
  Camera camera;
  Photo photo;

  Lesson lesson() const { return {camera, &photo}; }
};

/// `count` parts of views, each from somewhere near one of the `photos` and towards a neighbour.
std::vector<FieldView> views_between(Renderable& field, std::span<const Lesson> photos, int count,
                                     std::uint32_t seed);

}  // namespace hashlight::splats
