// The flags that tidy a model and export it.
#include "camera/world_frame.h"
#include "cli/flags/flags.h"
#include "cli/flags/values.h"

namespace hashlight {
namespace {

/// CLI11's own `needs` wants all of them.
CLI::Validator needs_any(const CLI::App& app, const std::vector<std::string>& names) {
  const auto check = [&app, names](const std::string& /*value*/) {
    const auto is_given = [&](const std::string& name) { return app.count(name) > 0; };
    if (std::ranges::any_of(names, is_given)) return std::string();
    return fmt::format("it needs {} or {}", fmt::join(names.begin(), names.end() - 1, ", "),
                       names.back());
  };
  return {check, ""};
}

void declare_tidying(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Crop, clean, level and scale all that is written");
  const auto take_crop = [&options](const std::string& text) {
    options.sets_crop = true;
    if (text == "none") return;
    options.crop = valid(parse_box(text), "--crop", "the lowest corner, then the highest; or none");
  };
  flags.call<std::string>("--crop", "X0,Y0,Z0,X1,Y1,Z1|none",
                          "Keep only this box (default: the scene's or the snapshot's, if any)",
                          take_crop);
  flags.flag("--remove_floaters", options.remove_floaters, "Erase floaters after training");
  flags
      .flag("--isolate", options.exports.mesh.surface.isolate,
            "Export only the subject that the cameras circle")
      ->check(
          needs_any(flags.app, {"--save_mesh", "--save_asset", "--save_points", "--save_splats"}));
  flags.flag("--level", options.level, "Put the ground at z = 0, with +z up");
  flags
      .value("--scale", "X", options.scale,
             "Multiply the dataset's lengths by X (default: the snapshot's, or 1)")
      ->transform(between(kLeastWorldScale, kMostWorldScale));
}

void declare_surface(const Flags& flags) {
  SurfaceOptions& surface = flags.options.exports.mesh.surface;
  flags.setting("--marching_cubes_res", "N", surface.resolution, "Cells along the longest side")
      ->transform(between(kMinResolution, kMaxMeshResolution));
  auto* threshold = flags.value(
      "--marching_cubes_density_thresh", "X", surface.density_threshold,
      "Take the surface at this log density (default: fuse it from rendered depth instead)");
  threshold->transform(between(-kMaxDensityThreshold, kMaxDensityThreshold));
  flags.setting("--mesh_views", "N", surface.views, "The most views to fuse")
      ->transform(between(1, kMaxViews));
  flags.setting("--mesh_smoothing", "N", surface.smoothing, "Passes of smoothing")
      ->transform(between(0, kMaxSmoothing));
  flags
      .setting("--min_fragment", "X", surface.min_fragment,
               "Drop pieces under this share of the faces")
      ->transform(between(0, 1));
  flags.flag("--watertight", surface.watertight, "Close the holes and the underside")
      ->check(needs_any(flags.app, {"--save_mesh", "--save_asset", "--save_points"}))
      ->excludes(threshold);
}

void declare_geometry(const Flags& flags) {
  ExportOptions& exports = flags.options.exports;
  flags.heading("Export a mesh, a relightable asset, points or a volume");
  flags.path("--save_mesh", exports.mesh_file, "Write a mesh: .glb, .obj, .ply or .stl");
  auto* asset = flags.path("--save_asset", exports.asset_file,
                           "Write a mesh with PBR materials as .glb, and its light as EXR");
  auto* points =
      flags.path("--save_points", exports.points_file, "Write points: .ply, .glb or .obj");
  auto* volume =
      flags.path("--save_volume", exports.volume_file, "Write density: .nrrd, .raw or .png");
  declare_surface(flags);
  const CLI::Validator needs_mesh = needs_any(flags.app, {"--save_mesh", "--save_asset"});
  flags.setting("--max_faces", "N", exports.mesh.max_faces, "Simplify to this many; 0 keeps all")
      ->transform(between(0, 1e9))
      ->check(needs_mesh);
  flags
      .setting("--texture_size", "N", exports.mesh.texture_size,
               "Texels a side; 0 gives vertex colours")
      ->transform(between(kMinTextureSize, kMaxTextureSize) | one_of({"0"}))
      ->check(needs_mesh);
  flags
      .value("--asset_steps", "N", exports.asset_budget.steps,
             "Steps that fit the asset's materials (default: as many as --seconds allows, or else "
             "2500 on a GPU and 600 on the CPU)")
      ->transform(between(1, 1e6))
      ->needs(asset);
  flags.setting("--max_points", "N", exports.max_points, "Thin out to this many; 0 keeps all")
      ->transform(between(0, 1e9))
      ->needs(points);
  flags
      .setting("--volume_res", "N", exports.volume_resolution,
               "Samples along the volume's longest side")
      ->transform(between(kMinResolution, kMaxVolumeResolution))
      ->needs(volume);
}

void declare_splats(const Flags& flags) {
  SplatOptions& splats = flags.options.splats;
  flags.heading("Export Gaussian splats, or a web page");
  auto* file = flags.path("--save_splats", splats.file, "Write splats: .ply, .splat, .spz or .glb");
  file->excludes("--save_asset");
  auto* page = flags.path("--save_page", splats.page, "Write one .html file that shows the splats");
  page->excludes("--save_asset");
  flags.value("--page_title", "TEXT", splats.page_title, "Its title (default: the model's name)")
      ->needs(page);
  flags
      .value("--splat_seconds", "S", splats.seconds,
             "The splats' part of --seconds (default: two thirds or more)")
      ->transform(between(0, 1e9));
  flags
      .value("--max_splats", "N", splats.max_splats,
             fmt::format("The most splats to train and to write (default: in proportion to the "
                         "photos' detail, and at most {} for a page)",
                         page::kSplatsForPage))
      ->transform(between(1, kMaxSplats));
  flags
      .choice<SplatFrame>("--splat_frame", {"upright", "dataset"}, "The axes of the file",
                          [&splats](auto frame) { splats.frame = frame; })
      ->needs(file);
  flags
      .choice<SplatStart>("--splat_start", {"field", "points"},
                          "Start from the NeRF, or from the sparse points, which needs --no-gui",
                          [&splats](auto start) { splats.start = start; })
      ->needs(file)
      ->needs("--no-gui");
}

}  // namespace

void declare_export_flags(const Flags& flags) {
  declare_geometry(flags);
  declare_splats(flags);
  declare_tidying(flags);
}

}  // namespace hashlight
