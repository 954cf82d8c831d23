#include "image/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "device/parallel.h"
#include "image/checks.h"
#include "image/photo.h"
#include "image/pixel.h"
#include "math/scalar.h"

namespace hashlight {
namespace {

constexpr std::size_t kChannels = 3;
constexpr std::size_t kChunk = 1 << 14;

/// Opaque colours in [0, 1], as rows of interleaved channels.
struct Raster {
  std::size_t row_size = 0, rows = 0;
  std::vector<float> values;

  const float* row(std::size_t y) const { return &values[y * row_size]; }
};

template <typename ColorOfPixel>
Raster rasterize(std::size_t width, std::size_t height, ColorOfPixel color_of) {
  Raster raster{kChannels * width, height, std::vector<float>(kChannels * width * height)};
  parallel_for(width * height, kChunk, [&](std::size_t pixel) {
    const Vec3 color = color_of(pixel);
    std::ranges::copy(std::array{color.x, color.y, color.z}, &raster.values[kChannels * pixel]);
  });
  return raster;
}

/// Two pictures, and which of their values count. Those that do not are 0 in all three.
struct Comparison {
  Raster a, b;
  Raster kept;  ///< 1 or 0.
};

double psnr(const Comparison& pair) {
  const std::size_t size = pair.a.values.size();
  const double error = parallel_sum(
      size, kChunk, [&](std::size_t i) { return square(pair.a.values[i] - pair.b.values[i]); });
  return psnr_of(error /
                 parallel_sum(size, kChunk, [&](std::size_t i) { return pair.kept.values[i]; }));
}

std::vector<float> gaussian_window(std::size_t radius) {
  constexpr float kSigma = 1.5F;
  std::vector<float> weights(2 * radius + 1);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] =
        std::exp(-square((static_cast<float>(i) - static_cast<float>(radius)) / kSigma) / 2);
  }
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= sum;
  return weights;
}

/// The mean of `value(a, b)` under each window whose top row is `y`: down first, then across.
template <typename Value>
std::vector<float> window_means(const Raster& a, const Raster& b, std::size_t y,
                                std::span<const float> window, Value value) {
  std::vector<float> columns(a.row_size);
  for (std::size_t tap = 0; tap < window.size(); ++tap) {
    const float* row_a = a.row(y + tap);
    const float* row_b = b.row(y + tap);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i] += window[tap] * value(row_a[i], row_b[i]);
    }
  }
  std::vector<float> means(a.row_size - kChannels * (window.size() - 1));
  for (std::size_t tap = 0; tap < window.size(); ++tap) {
    for (std::size_t i = 0; i < means.size(); ++i) {
      means[i] += window[tap] * columns[i + kChannels * tap];
    }
  }
  return means;
}

struct WeightedSum {
  double sum = 0, weight = 0;
};

/// A window's statistics are those of its kept pixels, and it counts by their share of it.
WeightedSum row_ssim(const Comparison& pair, std::size_t y, std::span<const float> window) {
  constexpr float kC1 = 0.01F * 0.01F, kC2 = 0.03F * 0.03F;
  const auto first = [](float p, float) { return p; };
  const auto means = [&](auto value) { return window_means(pair.a, pair.b, y, window, value); };
  const auto shares = window_means(pair.kept, pair.kept, y, window, first);
  const auto mean_a = means(first);
  const auto mean_b = means([](float, float q) { return q; });
  const auto mean_squares = means([](float p, float q) { return p * p + q * q; });
  const auto mean_product = means([](float p, float q) { return p * q; });

  WeightedSum row;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const float share = shares[i];
    if (share == 0) continue;
    const float product = (mean_a[i] / share) * (mean_b[i] / share);
    const float squares = square(mean_a[i] / share) + square(mean_b[i] / share);
    const float covariance = mean_product[i] / share - product;
    const float variances = mean_squares[i] / share - squares;
    row.sum += share * (2 * product + kC1) * (2 * covariance + kC2) /
               ((squares + kC1) * (variances + kC2));
    row.weight += share;
  }
  return row;
}

double ssim(const Comparison& pair) {
  constexpr std::size_t kRadius = 5;
  const std::size_t shorter_side = std::min(pair.a.row_size / kChannels, pair.a.rows);
  const std::vector<float> window = gaussian_window(std::min(kRadius, (shorter_side - 1) / 2));
  std::vector<WeightedSum> rows(pair.a.rows - (window.size() - 1));
  parallel_for(rows.size(), 4, [&](std::size_t y) { rows[y] = row_ssim(pair, y, window); });
  WeightedSum all;
  for (const WeightedSum& row : rows) all = {all.sum + row.sum, all.weight + row.weight};
  return all.sum / all.weight;
}

}  // namespace

double psnr_of(double mean_squared_error) {
  return -10 * std::log10(std::max(mean_squared_error, 1e-10));
}

bool is_wholly_masked(const Photo& photo) {
  check_photo(photo);
  for (std::size_t pixel = 0; pixel < std::size_t{1} * photo.width * photo.height; ++pixel) {
    if (!is_masked(photo.bytes.data(), photo.format, pixel)) return false;
  }
  return true;
}

Score score(const Picture& picture, const Photo& photo, Vec3 background) {
  if (picture.pixels.empty() || picture.width != photo.width || picture.height != photo.height) {
    fail("cannot score a picture of {}x{} against a photo of {}x{}", picture.width, picture.height,
         photo.width, photo.height);
  }
  check_picture(picture);
  if (is_wholly_masked(photo)) fail("cannot score a photo whose mask ignores all of its pixels");
  const auto where_kept = [&](auto color_of) {
    return rasterize(photo.width, photo.height, [&](std::size_t pixel) {
      return is_masked(photo.bytes.data(), photo.format, pixel) ? Vec3{} : color_of(pixel);
    });
  };
  const auto rendered = [&](std::size_t pixel) {
    return each(picture.pixels[pixel].over(background), [](float value) {
      return static_cast<float>(quantize<std::uint8_t>(value)) / 255;
    });
  };
  const auto truth = [&](std::size_t pixel) {
    return each(read_pixel(photo.bytes.data(), photo.format, pixel).over(background),
                [](float value) { return lesser(value, 1.0F); });
  };
  const Comparison pair{where_kept(rendered), where_kept(truth), where_kept([](std::size_t) {
                          return Vec3{1, 1, 1};
                        })};
  return {psnr(pair), ssim(pair)};
}

}  // namespace hashlight
