#include "reconstruct/plain_copy.h"

#include "core/file.h"
#include "hashlight/image.h"
#include "image/codec/codec.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

bool is_wide_png(const fs::path& file) {
  return is_png(read_file(file, 8)) && read_photo_header(read_file(file)).wide;
}

void save_in_8_bits(const fs::path& file, const Photo& photo) {
  Picture picture{photo.width, photo.height, {}};
  picture.pixels.reserve(std::size_t{1} * photo.width * photo.height);
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) picture.pixels.push_back(photo.at(x, y));
  }
  save_png(file, picture, {});
}

}  // namespace

void make_plain_copy(const fs::path& picture, const fs::path& copy) {
  if (is_wide_png(picture)) return save_in_8_bits(copy, load_photo(picture));
  std::error_code no_link;  // A hard link takes no room, but cannot reach another file system.
  fs::create_hard_link(fs::canonical(picture), copy, no_link);
  if (no_link) fs::copy_file(picture, copy);
}

}  // namespace hashlight
