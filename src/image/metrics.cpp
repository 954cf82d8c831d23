#include "image/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "device/parallel.h"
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

double psnr(const Raster& a, const Raster& b) {
  const double sum = parallel_sum(a.values.size(), kChunk,
                                  [&](std::size_t i) { return square(a.values[i] - b.values[i]); });
  return psnr_of(sum / static_cast<double>(a.values.size()));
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

double row_ssim(const Raster& a, const Raster& b, std::size_t y, std::span<const float> window) {
  constexpr float kC1 = 0.01F * 0.01F, kC2 = 0.03F * 0.03F;
  const auto means = [&](auto value) { return window_means(a, b, y, window, value); };
  const auto mean_a = means([](float p, float) { return p; });
  const auto mean_b = means([](float, float q) { return q; });
  const auto mean_squares = means([](float p, float q) { return p * p + q * q; });
  const auto mean_product = means([](float p, float q) { return p * q; });

  double sum = 0;
  for (std::size_t i = 0; i < mean_a.size(); ++i) {
    const float product = mean_a[i] * mean_b[i];
    const float squares = square(mean_a[i]) + square(mean_b[i]);
    const float covariance = mean_product[i] - product;
    const float variances = mean_squares[i] - squares;
    sum += (2 * product + kC1) * (2 * covariance + kC2) / ((squares + kC1) * (variances + kC2));
  }
  return sum / static_cast<double>(mean_a.size());
}

double ssim(const Raster& a, const Raster& b) {
  constexpr std::size_t kRadius = 5;
  const std::size_t shorter_side = std::min(a.row_size / kChannels, a.rows);
  const std::vector<float> window = gaussian_window(std::min(kRadius, (shorter_side - 1) / 2));
  const std::size_t rows = a.rows - (window.size() - 1);
  const double sum =
      parallel_sum(rows, 4, [&](std::size_t y) { return row_ssim(a, b, y, window); });
  return sum / static_cast<double>(rows);
}

}  // namespace

double psnr_of(double mean_squared_error) {
  return -10 * std::log10(std::max(mean_squared_error, 1e-10));
}

Score score(const Picture& picture, const Photo& photo, Vec3 background) {
  if (picture.pixels.empty() || picture.width != photo.width || picture.height != photo.height) {
    fail("cannot score a picture of {}x{} against a photo of {}x{}", picture.width, picture.height,
         photo.width, photo.height);
  }
  const Raster rendered = rasterize(picture.width, picture.height, [&](std::size_t pixel) {
    return each(picture.pixels[pixel].over(background), [](float value) {
      return static_cast<float>(quantize<std::uint8_t>(value)) / 255;
    });
  });
  const Raster truth = rasterize(photo.width, photo.height, [&](std::size_t pixel) {
    return each(read_pixel(photo.bytes.data(), photo.format, pixel).over(background),
                [](float value) { return lesser(value, 1.0F); });
  });
  return {psnr(rendered, truth), ssim(rendered, truth)};
}

}  // namespace hashlight
