#include "reconstruct/footage.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "image/codec/codec.h"
#include "scene/import/importers.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// HEIC, AVIF and some raw photos share MP4's container.
bool is_mp4_or_quicktime(Bytes head) {
  const auto has_any = [&](std::size_t offset, std::initializer_list<std::string_view> texts) {
    return std::ranges::any_of(texts, [&](auto text) { return has_text_at(head, offset, text); });
  };
  return has_any(4, {"ftyp", "moov", "mdat", "wide"}) &&
         !has_any(8, {"hei", "mif1", "avif", "crx"});
}

/// Packets start with a G. Camcorders put a time code before each.
bool is_transport_stream(Bytes head) {
  const auto has_packets = [&](std::size_t first, std::size_t size) {
    return std::ranges::all_of(std::array{0, 1, 2, 3, 4},
                               [&](int i) { return has_text_at(head, first + i * size, "G"); });
  };
  return has_packets(0, 188) || has_packets(4, 192);
}

void list_photos(const fs::path& root, const fs::path& folder, int depth,
                 std::vector<std::string>& photos) {
  for (const std::string& name : photos_in(root / folder)) photos.push_back(folder / name);
  if (depth == 0) return;
  for (const std::string& name : names_in(root / folder)) {
    if (!name.starts_with('.') && is_folder(root / folder / name)) {
      list_photos(root, folder / name, depth - 1, photos);
    }
  }
}

}  // namespace

bool is_video(const fs::path& file) {
  if (!is_file(file)) return false;
  try {
    const std::vector<std::uint8_t> head = read_file(file, 1024);
    return is_mp4_or_quicktime(head) || is_transport_stream(head) ||
           has_text_at(head, 0, "\x1a\x45\xdf\xa3") || has_text_at(head, 8, "AVI ") ||
           has_text_at(head, 0, "\0\0\1\xba"sv);
  } catch (const Error&) {
    return false;
  }
}

std::optional<Footage> find_footage(const fs::path& path) {
  if (!is_folder(path)) return is_video(path) ? std::optional(Footage{path}) : std::nullopt;
  Footage footage{path};
  list_photos(path, "", 0, footage.photos);
  if (footage.photos.size() < kFewestPhotos) {
    footage.photos.clear();
    list_photos(path, "images", 2, footage.photos);
  }
  check_frame_count(path, footage.photos.size());
  std::ranges::sort(footage.photos, natural_less);
  if (footage.photos.size() >= kFewestPhotos) return footage;

  std::vector<std::string> videos = names_in(path);
  std::erase_if(videos, [&](const std::string& name) { return !is_video(path / name); });
  if (videos.size() > 1) fail("{}: it holds {} videos; name one", path.string(), videos.size());
  return videos.empty() ? std::nullopt : std::optional(Footage{path / videos[0]});
}

}  // namespace hashlight
