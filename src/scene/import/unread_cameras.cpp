// Files that hold cameras in a form that no importer reads.
#include <algorithm>

#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "scene/import/importers.h"
#include "scene/photo_finder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

struct UnreadFormat {
  std::string_view ending, kind, remedy;
};

constexpr std::string_view kExportXml = "use Export Cameras there, and put the XML by the photos";
constexpr std::string_view kExportCsv = "export the camera parameters as CSV or XMP there";
constexpr std::string_view kExportAgain = "export it again";
constexpr std::string_view kExportColmap = "export its cameras as a COLMAP model";

constexpr UnreadFormat kUnreadFormats[] = {
    {".psx", "a Metashape project", kExportXml},
    {".psz", "a Metashape project", kExportXml},
    {".rcproj", "a RealityCapture project", kExportCsv},
    {".rsproj", "a RealityScan project", kExportCsv},
    {".mg", "a Meshroom project", "open the cameras.sfm of its StructureFromMotion node"},
    {"sfm.abc", "Meshroom's Alembic model", "open the cameras.sfm beside it"},
    {"sfm_data.json", "an OpenMVG model", kExportColmap},
    {"sfm_data.bin", "an OpenMVG model", kExportColmap},
    {".mvs", "an OpenMVS scene", kExportColmap},
    {".p4d", "a Pix4D project", kExportColmap},
    {".zep", "a 3DF Zephyr project", kExportColmap},
    {".sens", "a packed ScanNet scan", "unpack it with ScanNet's SensReader"},
    // No importer has recognised these.
    {"odometry.csv", "a damaged or incomplete Stray Scanner capture",
     "copy it again, with rgb.mp4 and camera_matrix.csv"},
    {"cameras.xml", "damaged, or XML of another kind than Metashape's", kExportAgain},
    {"cameras.sfm", "a damaged Meshroom file, or one without poses", kExportAgain},
    {"reconstruction.json", "a damaged OpenSfM file", kExportAgain},
    {"bundle.out", "a damaged Bundler file", kExportAgain},
    {".nvm", "a damaged or older NVM file", kExportAgain},
};

constexpr std::string_view kOtherArchives[] = {".7z",     ".rar",    ".tar",    ".tgz",
                                               ".tar.gz", ".tar.xz", ".tar.bz2"};

bool has_extension(const std::string& name, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(name)) > 0;
}

/// Whether a file that no importer has recognised seems to be what is left of an export.
bool is_broken_export(const InputPath& file) {
  const std::string name = lower_case(file.path().filename().string());
  if (is_hidden(name) || !has_extension(name, {".json", ".csv", ".xml", ".npz"})) return false;
  return name.starts_with("cameras") || name.starts_with("transforms") || file.head().empty() ||
         file.head().starts_with("#name") || !file.outline().problem.empty();
}

/// Names the cameras that a search among the photos or the video in `folder` would pass over. A
/// folder that may stand for another in it is left to that one.
std::string describe_overlooked_cameras(const fs::path& folder) {
  std::vector<std::string> names = names_in(folder);
  std::ranges::sort(names, natural_less);
  const auto is_film = [](const std::string& name) {
    return !is_hidden(name) && has_extension(name, {".mp4", ".mov", ".mkv", ".webm", ".avi"});
  };
  if (photos_in(folder).size() < 3 && !is_folder(folder / "images") &&
      std::ranges::none_of(names, is_film)) {
    return "";
  }
  const auto is_posed = [&](const fs::path& inner) {
    return !is_hidden(inner.string()) && is_folder(folder / inner) &&
           (describes_cameras(folder / inner) || find_stray_video(folder / inner));
  };
  if (std::ranges::any_of(names, is_posed)) return "";
  for (const std::string& name : names) {
    if (!is_broken_export(InputPath(folder / name))) continue;
    return fmt::format(
        "{}: is empty, cut short or of an unknown kind; if it should hold cameras, {}",
        (folder / name).string(), kExportAgain);
  }
  for (const fs::path& inner : folders_below(folder)) {
    if (!inner.has_parent_path() || !is_posed(inner)) continue;
    return fmt::format("the cameras in {} are not used; to use them, open that",
                       (folder / inner).string());
  }
  return "";
}

}  // namespace

std::string describe_unread_cameras(const fs::path& path) {
  const bool in_folder = is_folder(path);
  for (const std::string_view ending : kOtherArchives) {
    if (in_folder || !lower_case(path.string()).ends_with(ending)) continue;
    return fmt::format("{}: is an archive, but no zip; unpack it, and open the folder",
                       path.string());
  }
  for (const std::string& name :
       in_folder ? names_in(path) : std::vector{path.filename().string()}) {
    for (const UnreadFormat& format : kUnreadFormats) {
      if (!lower_case(name).ends_with(format.ending)) continue;
      return fmt::format("{}: is {}, which cannot be read; {}",
                         (in_folder ? path / name : path).string(), format.kind, format.remedy);
    }
  }
  return in_folder ? describe_overlooked_cameras(path) : "";
}

}  // namespace hashlight
