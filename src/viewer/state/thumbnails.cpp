#include "viewer/state/thumbnails.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/checksum.h"
#include "core/file.h"
#include "core/user_folder.h"
#include "hashlight/error.h"
#include "hashlight/image.h"
#include "viewer/state/file_chooser.h"

namespace hashlight::viewer {
namespace {

constexpr int kKeptThumbnailSide = 200;

/// Empty for a user without a home.
std::filesystem::path thumbnail_folder() {
  const std::filesystem::path state = user_folder("XDG_STATE_HOME", ".local/state");
  return state.empty() ? state : state / "thumbnails";
}

std::string thumbnail_name(const Preferences::Recent& work) {
  return fmt::format("{:08x}.png", checksum_of(work.front()));
}

}  // namespace

Picture thumbnail_of(const Photo& photo, int side) {
  constexpr int kTaps = 3;  // Along each side of a pixel.
  const int shorter = std::min(photo.width, photo.height);
  side = std::min(side, shorter);
  Picture small{photo.width * side / shorter, photo.height * side / shorter};
  const auto place = [](int pixel, int tap, int from, int to) {
    return static_cast<int>((pixel + (tap + 0.5) / kTaps) * to / from);
  };
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      Vec3 sum;
      for (int tap = 0; tap < kTaps * kTaps; ++tap) {
        const Rgba pixel = photo.at(place(x, tap % kTaps, small.width, photo.width),
                                    place(y, tap / kTaps, small.height, photo.height));
        sum = sum + pixel.over({0.2F, 0.2F, 0.22F});
      }
      small.pixels.push_back({sum / (kTaps * kTaps), 1});
    }
  }
  return small;
}

void keep_thumbnails(const Photo& view, std::span<const Preferences::Recent> works,
                     std::span<const Preferences::Recent> recent) {
  const std::filesystem::path folder = thumbnail_folder();
  if (folder.empty()) return;
  const Picture small = thumbnail_of(view, kKeptThumbnailSide);
  for (const Preferences::Recent& work : works) {
    check_writable(folder / thumbnail_name(work));
    save_png(folder / thumbnail_name(work), small, {});
  }
  for (const FolderEntry& file : list_folder(folder)) {
    std::error_code ignored;
    if (file.name.ends_with(".png") && std::ranges::count(recent, file.name, thumbnail_name) == 0) {
      std::filesystem::remove(folder / file.name, ignored);
    }
  }
}

std::optional<Picture> kept_thumbnail(const Preferences::Recent& work) try {
  return thumbnail_of(load_photo(thumbnail_folder() / thumbnail_name(work)), kKeptThumbnailSide);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace hashlight::viewer
