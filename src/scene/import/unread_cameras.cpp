// Files that hold cameras in a form that no importer reads.
#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "scene/import/importers.h"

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
  return "";
}

}  // namespace hashlight
