// From the colour spaces of files to sRGB, through Little CMS.
#pragma once

#include "hashlight/linear_image.h"
#include "image/codec/codec.h"

namespace hashlight {

/// The chromaticities of an RGB space.
struct Primaries {
  Vec2 red, green, blue, white;
};

/// An ICC profile with these primaries and sRGB's curve, as Display P3 is.
std::vector<std::uint8_t> profile_with(const Primaries& primaries);

/// Colours outside sRGB are clipped. A profile that is damaged, is not for RGB, or amounts to sRGB
/// leaves every byte as it is.
void convert_to_srgb(Photo& photo, Bytes profile);

/// Brings linear light to sRGB's primaries and white. Nothing is clipped.
void convert_to_srgb(LinearImage& image, const Primaries& primaries);

}  // namespace hashlight
