// The loss of a picture against its photo: L1, L2 and SSIM (Wang et al., "Image Quality Assessment:
// From Error Visibility to Structural Similarity", 2004), summed over pixels and averaged over
// channels. SSIM's gradient takes two blurs: one of the pixels' moments, and one of SSIM's slopes
// in those.
#pragma once

#include "image/pixel.h"
#include "splats/model/blend.h"
#include "train/loss.h"

namespace hashlight::splats {

inline constexpr int kWindowRadius = 5;
inline constexpr int kWindow = 2 * kWindowRadius + 1;

/// A tap of SSIM's Gaussian window, whose standard deviation is 1.5 pixels.
HL_HOST_DEVICE constexpr float window_weight(int tap) {
  constexpr float kHalf[] = {0.00102838F, 0.00759876F, 0.03600077F,
                             0.10936069F, 0.21300554F, 0.26601172F};
  return kHalf[tap <= kWindowRadius ? tap : kWindow - 1 - tap];
}

/// Four numbers that are blurred together. They are zero outside the picture.
struct alignas(16) Quad {
  float a, b, c, d;

  HL_HOST_DEVICE void add(const Quad& other, float weight) {
    *this = {a + other.a * weight, b + other.b * weight, c + other.c * weight,
             d + other.d * weight};
  }
};

/// The window's mean of values that lie `stride` apart.
HL_HOST_DEVICE Quad window_mean(const Quad* first, int stride) {
  Quad sum{};
  for (int tap = 0; tap < kWindow; ++tap, first += stride) sum.add(*first, window_weight(tap));
  return sum;
}

HL_HOST_DEVICE float channel_of(Vec3 color, int channel) {
  if (channel == 0) return color.x;
  return channel == 1 ? color.y : color.z;
}

/// One channel of a pixel, as drawn and as photographed.
struct Comparison {
  float drawn = 0, wanted = 0;
  bool counts = false;  ///< A masked pixel is black in both, and has no gradient.

  HL_HOST_DEVICE Quad moments() const {
    return {drawn, wanted, drawn * drawn + wanted * wanted, drawn * wanted};
  }
};

/// From the blurred `Comparison::moments`: SSIM's slopes in the first, third and fourth, and SSIM.
HL_HOST_DEVICE Quad ssim_slopes(const Quad& means) {
  constexpr float kC1 = 0.01F * 0.01F, kC2 = 0.03F * 0.03F;
  const float product = means.a * means.b;
  const float squares = means.a * means.a + means.b * means.b;
  const float brightness = 2 * product + kC1, brightness_norm = squares + kC1;
  const float structure = 2 * (means.d - product) + kC2, structure_norm = means.c - squares + kC2;
  const float inverse = 1 / (brightness_norm * structure_norm);
  const float ssim = brightness * structure * inverse;
  const float d_mean =
      2 * inverse *
      (means.b * (structure - brightness) - means.a * ssim * (structure_norm - brightness_norm));
  return {d_mean, -ssim / structure_norm, 2 * brightness * inverse, ssim};
}

/// The photo that a step learns from. It has the size of the picture.
struct Target {
  const std::uint8_t* bytes = nullptr;
  PixelFormat format;
  Vec3 gain{1, 1, 1};  ///< From the splats' colours to this photo's.
  Vec3 background;     ///< Lies behind both the picture and the photo.
  float ssim_share = 0;
  float l2_weight = 0;  ///< Of half the squared error, against L1's 1.

  HL_HOST_DEVICE Vec3 shown(const Rgba& drawn) const {
    return Rgba{drawn.rgb * gain, drawn.alpha}.over(background);
  }

  HL_HOST_DEVICE Comparison compare(const Rgba* picture, int pixel, int channel) const {
    const Rgba wanted = read_pixel(bytes, format, pixel);
    if (wanted.alpha == 0 && is_masked(bytes, format, pixel)) return {};
    return {channel_of(shown(picture[pixel]), channel),
            channel_of(wanted.over(background), channel), true};
  }

  /// The loss's gradient for what is drawn. `slopes` are the blurred `ssim_slopes`.
  HL_HOST_DEVICE float gradient(const Comparison& at, const Quad& slopes) const {
    if (!at.counts) return 0;
    const float d_error =
        loss_derivative(LossType::kL1, at.drawn, at.wanted) + l2_weight * (at.drawn - at.wanted);
    const float d_ssim = slopes.a + 2 * at.drawn * slopes.b + at.wanted * slopes.c;
    return mix(d_error, -d_ssim, ssim_share) / 3;
  }

  /// Starts a pixel's backward walk, from the gradient for what it shows.
  HL_HOST_DEVICE BackwardPixel backward(Transmittance light, const Rgba* picture, int pixel,
                                        Vec3 d_shown) const {
    const Vec3 drawn = shown(picture[pixel]);
    const Vec3 wanted = read_pixel(bytes, format, pixel).over(background);
    return {light, d_shown * gain, dot(d_shown, drawn), length(drawn - wanted)};
  }
};

/// Sums of each channel over the pixels that count.
struct Tally {
  float drawn[3] = {}, wanted[3] = {};
  float squared_error = 0;  ///< The mean over all pixels and channels.
};

}  // namespace hashlight::splats
