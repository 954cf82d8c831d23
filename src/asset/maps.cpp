#include "asset/maps.h"

#include "asset/bilinear.h"
#include "device/parallel.h"
#include "image/photo.h"
#include "image/srgb.h"

namespace hashlight::fitting {
namespace {

Vec3 decoded_texel(Srgb8 texel, Encoding encoding = Encoding::kSrgb) {
  const Vec3 shares = Vector3<int>{texel[0], texel[1], texel[2]}.as<float>() / 255;
  return encoding == Encoding::kSrgb ? each(shares, srgb_to_linear) : shares;
}

Vec3 enlarged_texel(const LinearImage& image, int size, std::size_t index) {
  Vec3 sum;
  each_coarse_texel(image.width, image.height, size, index, false,
                    [&](int texel, float weight) { sum += image.texels[texel].rgb * weight; });
  return sum;
}

template <typename Value>
Texture quantized(int size, const Value& value) {
  Texture texture{size, large_vector<Srgb8>(std::size_t{1} * size * size)};
  parallel_for(texture.texels.size(), 1 << 14, [&](std::size_t i) {
    const auto [r, g, b] = value(i);
    texture.texels[i] = {quantize<std::uint8_t>(r), quantize<std::uint8_t>(g),
                         quantize<std::uint8_t>(b)};
  });
  return texture;
}

/// The mean of `value(x, y)` over a box, with its first corner and without its last.
template <typename Value>
Vec3 box_mean(int left, int top, int right, int bottom, const Value& value) {
  Vec3 sum;
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) sum += value(x, y);
  }
  return sum / static_cast<float>((right - left) * (bottom - top));
}

template <typename Value>
LinearImage image_of(int size, const Value& value) {
  LinearImage image{size, size, large_vector<Texel>(std::size_t{1} * size * size)};
  parallel_for(size, 8, [&](std::size_t y) {
    for (int x = 0; x < size; ++x) image.texels[y * size + x].rgb = value(x, static_cast<int>(y));
  });
  return image;
}

LinearImage blurred(const LinearImage& image, int reach) {
  const int size = image.width;
  return image_of(size, [&](int x, int y) {
    return box_mean(greater(x - reach, 0), greater(y - reach, 0), lesser(x + reach + 1, size),
                    lesser(y + reach + 1, size),
                    [&](int u, int v) { return image.texels[v * size + u].rgb; });
  });
}

}  // namespace

Atlas atlas_of(const Mesh& mesh, int size) {
  Atlas atlas{.size = size, .faces = mesh.faces, .chart_ends = {mesh.faces.size()}};
  for (const Vec2 uv : mesh.uvs) atlas.places.push_back(uv * static_cast<float>(size));
  return atlas;
}

LinearImage shrunk(const Texture& texture, int size, Encoding encoding) {
  const auto first = [&](int at) { return at * texture.size / size; };
  const auto end = [&](int at) { return greater(first(at + 1), first(at) + 1); };
  return image_of(size, [&](int x, int y) {
    return box_mean(first(x), first(y), end(x), end(y), [&](int u, int v) {
      return decoded_texel(texture.texels[v * texture.size + u], encoding);
    });
  });
}

Texture texture_of(const LinearImage& image, Encoding encoding) {
  return quantized(image.width, [&](std::size_t i) {
    const Vec3 value = image.texels[i].rgb;
    return encoding == Encoding::kSrgb ? each(value, linear_to_srgb) : value;
  });
}

Texture with_detail_of(const Texture& baked, const LinearImage& fitted) {
  constexpr float kDark = 0.01F;
  // Single texels of the fit are noisy, so only its ratio to the baked colour is kept, and blurred.
  const LinearImage coarse_fit = blurred(fitted, 1);
  const LinearImage coarse_baked = blurred(shrunk(baked, fitted.width, Encoding::kSrgb), 1);
  return quantized(baked.size, [&](std::size_t i) {
    const Vec3 inverse =
        each(enlarged_texel(coarse_baked, baked.size, i), [](float v) { return 1 / (v + kDark); });
    const Vec3 detail = (decoded_texel(baked.texels[i]) + kDark) * inverse;
    return each(enlarged_texel(coarse_fit, baked.size, i) * detail, linear_to_srgb);
  });
}

}  // namespace hashlight::fitting
