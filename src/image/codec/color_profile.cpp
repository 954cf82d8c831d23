#include "image/codec/color_profile.h"

#include <lcms2.h>

#include <array>
#include <memory>

#include "image/photo.h"

namespace hashlight {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using IccTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

constexpr Primaries kSrgbPrimaries{{0.64F, 0.33F}, {0.3F, 0.6F}, {0.15F, 0.06F}, {0.3127F, 0.329F}};

/// The parameters of IEC 61966-2.1's form of curve.
using IccCurve = std::array<double, 5>;
constexpr IccCurve kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
constexpr IccCurve kLinearCurve{1, 1, 0, 1, 0};

/// Null if the primaries span no space.
IccProfile rgb_profile(const Primaries& primaries, const IccCurve& parameters) {
  const auto xy = [](Vec2 point) { return cmsCIExyY{point.x, point.y, 1}; };
  const cmsCIExyY white = xy(primaries.white);
  const cmsCIExyYTRIPLE corners{xy(primaries.red), xy(primaries.green), xy(primaries.blue)};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      cmsBuildParametricToneCurve(nullptr, 4, parameters.data()), cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return {cmsCreateRGBProfile(&white, &corners, curves.data()), cmsCloseProfile};
}

/// Null unless both are RGB profiles.
IccTransform transform_between(const IccProfile& from, const IccProfile& to,
                               cmsUInt32Number format) {
  if (!from || !to) return {nullptr, cmsDeleteTransform};
  // Above 8 bits, optimising means a coarse table, which bands the shadows.
  const cmsUInt32Number flags = format == TYPE_RGBA_8 ? 0 : cmsFLAGS_NOOPTIMIZE;
  return {
      cmsCreateTransform(from.get(), format, to.get(), format, INTENT_RELATIVE_COLORIMETRIC, flags),
      cmsDeleteTransform};
}

void transform_colors(const IccTransform& transform, Photo& photo) {
  for (int y = 0; y < photo.height; ++y) {
    cmsDoTransform(transform.get(), row_of(photo, y), row_of(photo, y), photo.width);
  }
}

/// The many profiles of sRGB differ by their rounding.
bool changes_colors(const IccTransform& transform, PixelFormat format) {
  constexpr std::array kLevels{0.2F, 0.5F, 0.9F};
  Photo chart = blank_photo(27, 1, format);
  for (int i = 0; i < chart.width; ++i) {
    write_pixel(chart, i, {kLevels[i % 3], kLevels[i / 3 % 3], kLevels[i / 9]}, 1);
  }
  Photo converted = chart;
  transform_colors(transform, converted);
  for (int i = 0; i < chart.width; ++i) {
    if (length(converted.at(i, 0).rgb - chart.at(i, 0).rgb) > 2.0F / 255) return true;
  }
  return false;
}

}  // namespace

std::vector<std::uint8_t> profile_with(const Primaries& primaries) {
  const IccProfile profile = rgb_profile(primaries, kSrgbCurve);
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return {};
  std::vector<std::uint8_t> bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

void convert_to_srgb(Photo& photo, Bytes profile) {
  if (profile.empty()) return;
  const IccTransform transform = transform_between(
      {cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile},
      {cmsCreate_sRGBProfile(), cmsCloseProfile}, photo.format.wide ? TYPE_RGBA_16 : TYPE_RGBA_8);
  if (transform && changes_colors(transform, photo.format)) transform_colors(transform, photo);
}

void convert_to_srgb(LinearImage& image, const Primaries& primaries) {
  const IccTransform transform =
      transform_between(rgb_profile(primaries, kLinearCurve),
                        rgb_profile(kSrgbPrimaries, kLinearCurve), TYPE_RGB_FLT);
  if (!transform) return;
  Mat3 matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  cmsDoTransform(transform.get(), &matrix, &matrix, 3);
  for (Texel& texel : image.texels) texel.rgb = matrix * texel.rgb;
}

}  // namespace hashlight
