// Luminance, exposure and tone curves.
#pragma once

#include "hashlight/picture.h"
#include "hashlight/render.h"
#include "image/srgb.h"
#include "math/scalar.h"

namespace hashlight {

/// With the weights of Rec. 709, which are also sRGB's.
HL_HOST_DEVICE float luminance(Vec3 color) { return dot(color, {0.2126F, 0.7152F, 0.0722F}); }

/// From linear light to a screen's linear range.
HL_HOST_DEVICE Vec3 apply_curve(ToneCurve curve, Vec3 light) {
  // Narkowicz's fit of the ACES curve, and Hable's filmic one with its white at 11.2.
  const auto aces = [](float x) {
    return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
  };
  const auto hable = [](float x) {
    return (x * (0.15F * x + 0.05F) + 0.004F) / (x * (0.15F * x + 0.5F) + 0.06F) - 1.0F / 15;
  };
  switch (curve) {
    case ToneCurve::kAces:
      return each(light * 0.6F, aces);
    case ToneCurve::kHable:
      return each(light * 2, hable) / hable(11.2F);
    case ToneCurve::kReinhard:
      return light / (1 + luminance(light));
    default:
      return light;
  }
}

HL_HOST_DEVICE Rgba toned(Rgba pixel, float exposure, ToneCurve curve) {
  if ((exposure == 0 && curve == ToneCurve::kNone) || !(pixel.alpha > 0)) return pixel;
  const Vec3 light = each(pixel.rgb / pixel.alpha, [](float v) { return srgb_to_linear(v); });
  const Vec3 shown = apply_curve(curve, light * std::exp2(exposure));
  return {each(shown, [](float v) { return linear_to_srgb(v); }) * pixel.alpha, pixel.alpha};
}

}  // namespace hashlight
