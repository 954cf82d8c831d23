#include "scene/memory_plan.h"

#include <fmt/format.h>
#include <algorithm>
#include <new>

#include "core/file.h"
#include "core/host_memory.h"
#include "device/parallel.h"
#include "hashlight/error.h"
#include "image/photo.h"

namespace hashlight {
namespace {

// Shares of the available memory. The rest is for the model.
constexpr double kShareForPhotos = 0.7;
constexpr double kShareForDecoding = 0.15;

constexpr int kMaxDownscale = 64;

double pixels_after(const PhotoHeader& header, int downscale) {
  const int columns = header.width / downscale;
  const int rows = header.height / downscale;
  return 1.0 * columns * rows;
}

double bytes_after(const FrameSize& frame, int downscale) {
  const PixelFormat format{.wide = frame.photo.wide || downscale > 1};
  const double pixels = pixels_after(frame.photo, downscale);
  return pixels * format.bytes_per_pixel() +
         std::min(pixels, pixels_after(frame.depth, 1)) * sizeof(float);
}

std::string in_binary_units(double bytes) {
  constexpr double kMib = 1 << 20;
  return bytes < 1024 * kMib ? fmt::format("{:.1f} MiB", bytes / kMib)
                             : fmt::format("{:.1f} GiB", bytes / kMib / 1024);
}

}  // namespace

PhotoHeader probe_photo(const std::filesystem::path& file) {
  // A JPEG's size comes after its thumbnails and other metadata, which have no bound.
  for (const std::size_t limit : {std::size_t{1} << 12, std::size_t{1} << 18, SIZE_MAX}) {
    try {
      const auto bytes = limit == SIZE_MAX ? read_photo_file(file) : read_file(file, limit);
      if (limit == SIZE_MAX || !header_needs_whole_file(bytes)) return read_photo_header(bytes);
    } catch (const Error&) {
      continue;  // Decoding will name the cause.
    }
  }
  return {};
}

MemoryPlan plan_memory(std::span<const FrameSize> frames, const SceneOptions& options,
                       std::vector<std::string>& notes) {
  const auto available = static_cast<double>(available_memory().value_or(UINT64_MAX));
  const double budget = options.max_photo_bytes > 0 ? static_cast<double>(options.max_photo_bytes)
                                                    : available * kShareForPhotos;
  const auto total = [&](int downscale) {
    double bytes = 0;
    for (const FrameSize& frame : frames) bytes += bytes_after(frame, downscale);
    return bytes;
  };
  int downscale = options.downscale;
  while (total(downscale) > budget) {
    if (++downscale > kMaxDownscale) throw std::bad_alloc();
  }
  if (downscale != options.downscale) {
    notes.push_back(fmt::format(
        "the photos need {} of memory and may take {}, so they were loaded as by --downscale {}",
        in_binary_units(total(options.downscale)), in_binary_units(budget), downscale));
  }

  double largest = 1;
  for (const FrameSize& frame : frames) largest = std::max(largest, bytes_after(frame, 1));
  // A mask or a turned copy may be held beside a photo.
  const double threads = available * kShareForDecoding / (2 * largest);
  return {downscale, static_cast<int>(std::clamp(threads, 1.0, 1.0 * thread_count()))};
}

}  // namespace hashlight
