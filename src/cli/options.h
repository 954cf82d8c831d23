#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/capture.h"
#include "hashlight/error.h"
#include "hashlight/meshing.h"
#include "hashlight/splat_model.h"
#include "hashlight/video.h"
#include "page/splat_page.h"

namespace hashlight {

struct ExportOptions {
  std::filesystem::path mesh_file, points_file, volume_file, asset_file;
  MeshOptions mesh;  ///< Its surface is also that of the points.
  int max_points = PointOptions().max_points;
  int volume_resolution = 256;
  Budget asset_budget;

  bool any() const {
    return !mesh_file.empty() || !points_file.empty() || !volume_file.empty() ||
           !asset_file.empty();
  }
};

struct SplatOptions {
  std::filesystem::path file, page;
  std::string page_title;
  SplatFrame frame = SplatFrame::kUpright;
  std::optional<double> seconds;
  int max_splats = 0;
  SplatStart start = SplatStart::kField;
  bool field_only = false;

  bool any() const { return !file.empty() || !page.empty(); }
  /// As in `SplatSettings`.
  int default_limit() const { return page.empty() ? kMaxSplats : page::kSplatsForPage; }
};

struct ServeOptions {
  std::optional<int> port;  ///< Nothing, without a live view.
  std::string host = "127.0.0.1";
};

struct LightingOptions {
  std::filesystem::path map;
  std::optional<Vec3> radiance;  ///< In place of a map.
  bool show_environment = false;
  std::optional<int> bounces;

  bool any() const { return !map.empty() || radiance || show_environment || bounces; }
};

/// The command line, parsed. docs/command-line.md describes each flag.
struct Options {
  std::vector<std::string> arguments;        ///< As they were typed, without the program's name.
  std::vector<std::filesystem::path> files;  ///< Of any kind, to be told apart by content.
  std::filesystem::path snapshot;
  std::filesystem::path camera_path;  ///< Once the files are sorted, also one given among them.
  SceneOptions scene;
  CaptureOptions capture;
  bool inspect = false;

  TestbedSetup setup;  ///< Without the scene and the snapshot.
  std::optional<int> gpu;
  Budget budget;
  std::optional<double> near_distance;  ///< In the model's units.
  std::optional<bool> train;            ///< --train or --no-train.
  std::optional<bool> gui;              ///< --gui or --no-gui.
  std::optional<int> width, height;

  /// Both carry the look that was asked for, such as exposure, which scores must not.
  RenderOptions careful_render = kCarefulRender;
  RenderOptions fast_render = kFastRender;
  Vec3 background;
  bool transparent = false;
  LightingOptions lighting;
  bool sets_screenshot_spp = false, sets_video_spp = false, snaps_to_pixel_centers = false;
  bool level = false;
  std::optional<double> scale;
  bool sets_crop = false;
  std::optional<CropBox> crop;

  bool moves_surface_loss = false;  ///< A flag gave its first or its last step.

  std::filesystem::path save_snapshot;
  std::optional<double> checkpoint_every;  ///< Seconds of training.
  bool no_optimizer_state = false;
  bool compact_snapshot = false;
  std::filesystem::path save_cameras;
  std::filesystem::path test_transforms;
  std::filesystem::path screenshot_dir;
  std::filesystem::path screenshot_transforms;
  std::vector<std::size_t> screenshot_frames;
  std::string screenshot_format = "png";
  std::string depth_format = "exr";
  bool screenshot_depth = false, screenshot_normals = false;

  bool films = false;
  std::filesystem::path video_output;
  VideoOptions video;  ///< Without the size, the rate and the look, which other members hold.
  std::optional<double> video_fps;
  bool sets_shutter = false;

  bool remove_floaters = false;
  ExportOptions exports;
  SplatOptions splats;
  ServeOptions serve;

  std::filesystem::path report;
  bool time_frames = false;
  bool profile = false;

  bool has_budget() const { return budget.steps || budget.seconds; }
  /// Whether something is to be written or measured once training is over.
  bool has_outputs() const {
    return !save_snapshot.empty() || compact_snapshot || !test_transforms.empty() ||
           !screenshot_dir.empty() || films || exports.any() || splats.any() ||
           !save_cameras.empty() || !report.empty() || time_frames || profile;
  }
};

/// The command line is wrong, as opposed to a file that it names.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Returns nothing if it has answered --help or --version. Throws `UsageError`.
std::optional<Options> parse_command_line(std::vector<std::string> arguments);

}  // namespace hashlight
