#include <stb_image_write.h>

#include <algorithm>
#include <future>
#include <thread>

#include "core/fail.h"
#include "core/file.h"
#include "image/codec/codec.h"
#include "image/photo.h"
#include "reconstruct/shots.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Keeps the EXIF data, from which COLMAP tells cameras apart and guesses their focal lengths.
void write_jpeg(const fs::path& file, const Photo& photo, Bytes exif) {
  std::vector<std::uint8_t> pixels;
  pixels.reserve(std::size_t{3} * photo.width * photo.height);
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) {
      const auto [red, green, blue] = photo.at(x, y).rgb;
      for (const float value : {red, green, blue}) pixels.push_back(quantize<std::uint8_t>(value));
    }
  }
  using Buffer = std::vector<std::uint8_t>;
  const auto append = [](void* buffer, void* data, int size) {
    std::copy_n(static_cast<std::uint8_t*>(data), size,
                std::back_inserter(*static_cast<Buffer*>(buffer)));
  };
  constexpr int kQuality = 97;
  Buffer bytes;
  stbi_write_jpg_to_func(append, &bytes, photo.width, photo.height, 3, pixels.data(), kQuality);
  bytes.insert(bytes.begin() + 2, exif.begin(), exif.end());  // After the start marker.
  write_file_atomically(file, bytes);
}

void write_cut_out(const fs::path& file, const Photo& photo) {
  std::vector<std::uint8_t> pixels;
  const std::size_t step = photo.format.wide ? 2 : 1;  // The high byte of 16 bits comes second.
  for (std::size_t at = step - 1; at < photo.bytes.size(); at += step) {
    pixels.push_back(photo.bytes[at]);
  }
  write_png(file, photo.width, photo.height, 4, pixels);
}

Shot shot_of_photo(const Footage& footage, std::size_t index, const fs::path& folder) {
  Shot shot{.name = footage.photos[index]};
  const fs::path source = footage.path / shot.name;
  std::vector<std::uint8_t> bytes;
  Photo photo;
  try {
    bytes = read_photo_file(source);
    photo = decode_photo(bytes);
  } catch (const Error& error) {
    shot.problem = error.what();
    return shot;
  }
  // COLMAP ignores EXIF's orientation, which would leave the scene lying on its side.
  const int orientation = exif_orientation(bytes);
  const bool cut_out = photo.has_alpha && photo.format.range == 1;
  shot.file = fmt::format("{:06}.{}", index, is_png(bytes) || cut_out ? "png" : "jpg");
  if (orientation == 1 && (is_jpeg(bytes) || is_png(bytes))) {
    std::error_code no_links;
    fs::create_symlink(fs::canonical(source), folder / shot.file, no_links);
    if (no_links) write_file_atomically(folder / shot.file, bytes);
  } else if (cut_out) {
    photo = oriented(photo, orientation);
    write_cut_out(folder / shot.file, photo);
  } else {
    photo = oriented(photo, orientation);
    write_jpeg(folder / shot.file, photo, upright_exif_segment(bytes));
  }
  shot.width = photo.width;
  shot.height = photo.height;
  shot.states_focal_length = !cut_out && exif_states_focal_length(bytes);
  return shot;
}

}  // namespace

std::vector<Shot> shots_from_photos(const Footage& footage, const fs::path& folder,
                                    const OnProgress& progress) {
  const std::size_t count = footage.photos.size();
  const std::size_t at_once = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::vector<Shot> shots;
  while (shots.size() < count) {
    progress("checking photos", static_cast<double>(shots.size()) / static_cast<double>(count));
    std::vector<std::future<Shot>> batch;
    for (std::size_t i = shots.size(); i < count && batch.size() < at_once; ++i) {
      batch.push_back(std::async(std::launch::async, shot_of_photo, std::cref(footage), i, folder));
    }
    for (std::future<Shot>& shot : batch) shots.push_back(shot.get());
  }
  return shots;
}

}  // namespace hashlight
