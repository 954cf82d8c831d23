#include "scene/archive.h"

#include <algorithm>
#include <fstream>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "core/text.h"
#include "image/codec/codec.h"
#include "scene/zip_reader.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Where an entry belongs within the folder. It is empty for one that is left out.
fs::path place_of(const ZipEntry& entry) {
  constexpr int kMaxDepth = 32;
  const fs::path path = tidy_path(entry.name);
  if (path.has_root_path() || (!path.empty() && *path.begin() == "..")) {
    fail("the archive's \"{}\" would lie outside its folder; pack it again from within that folder",
         printable(entry.name));
  }
  if (std::distance(path.begin(), path.end()) > kMaxDepth) {
    fail("the archive's folders are over {} deep; pack the capture alone", kMaxDepth);
  }
  const bool hidden = std::any_of(path.begin(), path.end(),
                                  [](const fs::path& part) { return is_hidden(part.string()); });
  return hidden || entry.is_link || !path.has_filename() ? fs::path() : path;
}

/// The bytes that unpacking takes. Photos hardly compress, so a capture is far below the limit.
double checked_size(ZipReader& zip, std::uintmax_t packed, std::uintmax_t room) {
  constexpr int kMaxEntries = 500'000;
  constexpr double kMib = 1 << 20, kAlwaysAllowed = 256 * kMib, kMaxRatio = 100, kDiskBlock = 4096;
  int entries = 0;
  double bytes = 0;
  zip.for_each_entry([&](const ZipEntry& entry) {
    if (++entries > kMaxEntries) {
      fail("the archive holds over {} files; pack the capture alone", kMaxEntries);
    }
    const fs::path place = place_of(entry);
    if (place.empty()) return;
    // The file, and each folder above it, may take a block of the disk.
    const auto blocks = static_cast<double>(std::distance(place.begin(), place.end()));
    bytes += static_cast<double>(entry.size) + blocks * kDiskBlock;
  });
  if (bytes > kAlwaysAllowed + kMaxRatio * static_cast<double>(packed)) {
    fail(
        "the archive would unpack to {:.0f} MiB, over {} times its size; if that is right, unpack "
        "it, and open the folder",
        bytes / kMib, kMaxRatio);
  }
  if (bytes > static_cast<double>(room)) {
    fail("the archive needs {:.0f} MiB in the cache; make room, or set XDG_CACHE_HOME",
         bytes / kMib);
  }
  return bytes;
}

}  // namespace

bool is_archive(const fs::path& file) try {
  return is_file(file) && has_text_at(read_file(file, 4), 0, "PK\3\4");
} catch (const Error&) {
  return false;
}

void unpack_archive(const fs::path& file, const fs::path& folder, const OnProgress& progress) {
  ZipReader zip(file);
  const double total = checked_size(zip, fs::file_size(file), fs::space(folder).available);
  double done = 0;
  zip.for_each_entry([&](const ZipEntry& entry) {
    const fs::path place = place_of(entry);
    if (place.empty()) return;
    std::error_code shows_in_writing;
    fs::create_directories((folder / place).parent_path(), shows_in_writing);
    std::ofstream out(folder / place, std::ios::binary);
    if (!out) fail("the archive's \"{}\" cannot be made; pack it again", printable(entry.name));
    zip.read_entry([&](std::span<const char> piece) {
      out.write(piece.data(), std::ssize(piece));
      done += static_cast<double>(piece.size());
      if (progress) progress("unpacking", done / total);
    });
    if (!out.flush()) fail("cannot unpack into {}; make room", folder.string());
  });
}

}  // namespace hashlight
