#include "session/locate_capture.h"

#include <algorithm>

#include "core/checksum.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "reconstruct/shots.h"
#include "reconstruct/workspace.h"
#include "scene/archive.h"
#include "scene/import/importers.h"
#include "session/naming_errors.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The visible entries that pass `test`, in natural order.
template <typename Test>
std::vector<fs::path> entries_in(const fs::path& folder, const Test& test) {
  std::vector<std::string> names = names_in(folder);
  std::ranges::sort(names, natural_less);
  std::vector<fs::path> entries;
  for (const std::string& name : names) {
    if (!is_hidden(name) && test(folder / name)) entries.push_back(folder / name);
  }
  return entries;
}

bool is_posed_folder(const fs::path& path) {
  return is_folder(path) && (describes_cameras(path) || find_stray_video(path));
}

bool holds_photos(const fs::path& folder) {
  return photos_in(folder).size() >= kFewestPhotos || is_folder(folder / "images");
}

/// Whether the cameras in `posed` are those of the photos in `folder`.
bool poses_photos_of(const fs::path& posed, const fs::path& folder) try {
  const fs::path photos = CameraSearch(posed).describe_scene().folder;
  std::error_code absent;
  return fs::equivalent(photos, folder, absent) ||
         fs::equivalent(photos, folder / "images", absent);
} catch (const Error&) {
  return false;
}

bool is_packed_capture(const fs::path& path) {
  return (extension_of(path) == ".zip" || extension_of(path) == ".r3d") && is_archive(path);
}

/// What a folder without cameras or photos of its own may stand for. Cameras come before a video
/// beside them, which is often their preview or their source.
std::vector<fs::path> captures_within(const fs::path& folder) {
  if (auto posed = entries_in(folder, is_posed_folder); !posed.empty()) return posed;
  if (auto packed = entries_in(folder, is_packed_capture); !packed.empty()) {
    return find_footage(folder) ? std::vector<fs::path>{} : packed;
  }
  std::vector<fs::path> inner = entries_in(folder, is_folder);
  if (inner.size() > 1) std::erase_if(inner, std::not_fn(holds_photos));
  return inner.empty() || find_footage(folder) ? std::vector<fs::path>{} : inner;
}

class CaptureLocator {
 public:
  CaptureLocator(const fs::path& opened, const CaptureOptions& options, const OnProgress& progress)
      : opened_(opened), options_(options), progress_(progress) {}

  LocatedCapture locate() {
    constexpr int kMaxSteps = 6;
    for (int step = 0; step < kMaxSteps; ++step) {
      if (describes_cameras(found_.path)) return found_;
      if (!go_in()) break;
    }
    const fs::path& path = found_.path;
    if (path == opened_ || describes_cameras(path) || !describe_unread_cameras(path).empty() ||
        find_footage(path)) {
      return found_;
    }
    if (found_.packed.empty()) return {opened_};
    fail("{}: it holds no cameras, photos or video; pack the capture's own folder",
         found_.packed.string());
  }

 private:
  /// Takes one step towards the capture, if there is one to take.
  bool go_in() {
    const fs::path path = found_.path;
    if (const auto video = find_stray_video(path)) {
      unpack(*video, fmt::format("{} frames", options_.video_frames),
             [&](const fs::path& folder, const OnProgress& progress) {
               unpack_stray_scan(*video, folder, progress);
             });
      if (found_.packed == *video) found_.packed = path;
      return true;
    }
    if (!describe_unread_cameras(path).empty()) return false;
    if (is_folder(path)) return go_down(path);
    // An archive within an archive stays packed, or its limits would multiply.
    if (!is_archive(path) || !found_.packed.empty()) return false;
    unpack(path, "", [&](const fs::path& folder, const OnProgress& progress) {
      unpack_archive(path, folder, progress);
    });
    return true;
  }

  bool go_down(const fs::path& folder) {
    if (holds_photos(folder)) return go_to_cameras_of(folder);
    const std::vector<fs::path> inner = captures_within(folder);
    if (inner.size() > 1) {
      fail("{}: it holds no cameras itself, but {} captures, such as {} and {}; open one of them",
           opened_.string(), inner.size(), inner[0].string(), inner[1].string());
    }
    if (inner.empty()) return false;
    found_.path = inner[0];
    if (found_.packed.empty()) {
      found_.notes = {fmt::format("opened {}, the only capture in the folder", inner[0].string())};
    }
    return true;
  }

  bool go_to_cameras_of(const fs::path& folder) {
    const std::vector<fs::path> posed = entries_in(folder, is_posed_folder);
    if (posed.size() == 1 && poses_photos_of(posed[0], folder)) {
      found_.path = posed[0];
      found_.notes.push_back(fmt::format("took the cameras from {}", posed[0].string()));
      return true;
    }
    for (const fs::path& other : posed) {
      found_.passed_over.push_back(
          fmt::format("the cameras in {} are not used; to use them, open that", other.string()));
    }
    return false;
  }

  /// Goes on in the cache's folder for `file`, which `fill` makes unless an earlier run has, from
  /// the same file and `settings`.
  template <typename Fill>
  void unpack(const fs::path& file, const std::string& settings, const Fill& fill) {
    naming_errors(file, progress_, [&](const OnProgress& progress) {
      const fs::path folder = cache_folder_for(file, "unpacked", options_);
      const ColmapWorkspace::Lock lock(folder.string() + ".lock", progress);
      const fs::path record = folder / ".source";
      const std::string source =
          fmt::format("{} {} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
                      fs::last_write_time(file).time_since_epoch().count(), settings);
      if (!is_file(record) || checksum_of(read_file(record)) != checksum_of(source)) {
        fs::remove_all(folder);  // Which follows no link to the user's files.
        fs::create_directories(folder);
        fill(folder, progress);
        write_file_atomically(record, source);
      }
      found_.path = folder;
    });
    if (found_.packed.empty()) found_.packed = file;
    found_.notes.push_back(
        fmt::format("{} is kept unpacked in {}", file.filename().string(), found_.path.string()));
  }

  /// Makes the capture as its importer reads it: the chosen frames, and links to the rest.
  void unpack_stray_scan(const fs::path& video, const fs::path& folder,
                         const OnProgress& progress) const {
    const fs::path capture = fs::absolute(video).parent_path();
    for (const char* name : {"odometry.csv", "camera_matrix.csv", "depth"}) {
      fs::create_symlink(capture / name, folder / name);
    }
    fs::create_directory(folder / "images");
    shots_from_video(video, options_.video_frames, folder / "images", progress);
  }

  const fs::path& opened_;
  const CaptureOptions& options_;
  const OnProgress& progress_;
  LocatedCapture found_{opened_};
};

}  // namespace

LocatedCapture locate_capture(const fs::path& path, const CaptureOptions& options,
                              const OnProgress& progress) {
  return CaptureLocator(path, options, progress).locate();
}

}  // namespace hashlight
