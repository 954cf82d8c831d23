// Changing a photo's pixels as its camera file or the images beside it ask. An image of another
// size is stretched over the photo; one of another shape is an `Error` that lacks the file's name.
#pragma once

#include <cstdint>

#include "hashlight/picture.h"

namespace hashlight {

void retouch(Photo& photo, const Retouching& retouching);

/// Takes the alpha from the linear value of `image`'s red.
void replace_alpha(Photo& photo, const Photo& image);

enum class MaskPolarity : std::uint8_t { kBlackIsIgnored, kBlackIsKept };

void apply_mask(Photo& photo, const Photo& mask, MaskPolarity polarity);

/// Multiplies the alpha by `mask`, whose black is empty space and whose greys soften the outline.
void cut_out(Photo& photo, const Photo& mask);

/// The value of a mask's white: masks come in 0 and 1 as well as in 0 and 255.
float white_of(const Photo& mask);

/// Masks what is farther from the photo's middle than `radius` times its width.
void mask_outside_circle(Photo& photo, double radius);

}  // namespace hashlight
