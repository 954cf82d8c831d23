#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/geometry.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

// These return whether a setting changed.
bool surface_settings(SurfaceOptions& surface) {
  static constexpr Choice<bool> kMethods[] = {
      {false, "Depth fusion", "Fuses what cameras see: smooth, and without an inside."},
      {true, "Density threshold", "Where the density passes a threshold, as in instant-ngp."}};
  bool by_density = surface.density_threshold.has_value();
  bool changed = drop_down("Method", by_density, kMethods, "What decides where the surface is.");
  if (changed)
    surface.density_threshold = by_density ? std::optional(kUsualDensityThreshold) : std::nullopt;
  if (by_density) {
    surface.watertight = false;
    changed |= slider("Threshold", *surface.density_threshold,
                      {-kMaxDensityThreshold, kMaxDensityThreshold}, "%.1f",
                      "The density's natural logarithm. Lower makes things thicker.");
  }
  changed |= slider("Views", surface.views, {1, kMaxViews, true}, "%d",
                    "More see further into hollows, and take longer.");
  changed |= slider("Smoothing", surface.smoothing, {0, kMaxSmoothing}, "%d",
                    "Passes that even out bumps, and with them fine detail.");
  changed |= percent_slider("Min. fragment", surface.min_fragment, 10,
                            "Loose pieces with less than this share of the faces are dropped.");
  return changed;
}

bool resolution_setting(SurfaceOptions& surface) {
  return slider("Resolution", surface.resolution, {kMinResolution, kMaxMeshResolution, true},
                "%d cells", "Along the longest side. A tight crop box makes the most of them.");
}

bool kind_settings(GeometrySettings& settings) {
  if (settings.kind == GeometryKind::kVolume) {
    return slider("Resolution", settings.volume_resolution,
                  {kMinResolution, kMaxVolumeResolution, true}, "%d cells",
                  "Along the longest side.");
  }
  if (settings.kind == GeometryKind::kMesh) return mesh_settings(settings.mesh);
  const bool changed = resolution_setting(settings.mesh.surface);
  return slider("Max. points", settings.max_points, {1000, 20'000'000, true},
                settings.max_points > 0 ? "%d" : "All",
                "They are spread evenly over the surface.") ||
         changed;
}

void preview_settings(Controls& controls) {
  if (controls.geometry.kind == GeometryKind::kVolume) return focus_slider(controls, "Slice at");
  hint(size_text(*controls.preview.mesh) + ". Export writes what you see.");
  if (bool clay = controls.preview.look == MeshLook::kClay;
      checkbox("Clay shading", clay, "Shows only the shape. The file still has its colours.")) {
    controls.preview.look = clay ? MeshLook::kClay : MeshLook::kColor;
  }
  checkbox("Show the model too", controls.preview.with_model,
           "Each hides the other where it is nearer, so you see what the geometry lacks.");
}

}  // namespace

bool mesh_settings(MeshOptions& mesh) {
  static constexpr Choice<int> kTextures[] = {{0, "Vertex colours"},
                                              {1024, "1024 × 1024"},
                                              {2048, "2048 × 2048"},
                                              {4096, "4096 × 4096"},
                                              {8192, "8192 × 8192"}};
  bool changed = resolution_setting(mesh.surface);
  changed |= slider("Max. faces", mesh.max_faces, {1000, 20'000'000, true},
                    mesh.max_faces > 0 ? "%d" : "All", "A mesh with more is decimated.");
  changed |= drop_down("Texture", mesh.texture_size, kTextures,
                       "A texture keeps fine detail on few faces. PLY holds only vertex colours.");
  changed |= checkbox("Isolate the subject", mesh.surface.isolate,
                      "Keeps what the cameras circle, without the ground and the surroundings.");
  ImGui::SameLine(0, em(1));
  const Blocked blocked(unless(!mesh.surface.density_threshold,
                               "This takes depth fusion, under Surface on the Export panel."));
  changed |= checkbox("Watertight", mesh.surface.watertight, "Closes holes and the underside.");
  return changed;
}

void geometry_section(Controls& controls) {
  static constexpr Choice<GeometryKind> kKinds[] = {
      {GeometryKind::kMesh, "Mesh", "Coloured triangles, for Blender or a game engine."},
      {GeometryKind::kPoints, "Points", "A point cloud with colours and normals."},
      {GeometryKind::kVolume, "Volume", "The density in a grid of cells."}};
  GeometrySettings& settings = controls.geometry;
  section("Geometry");
  // A preview that is being made must still match the settings when it appears.
  const Blocked blocked(needs_all<needs_field, needs_no_job>(controls));
  if (GeometryKind kind = settings.kind; segments(kind, kKinds, 3)) {
    if (previews_geometry(controls)) toggle_geometry_preview(controls);
    settings.kind = kind;
  }
  bool changed = kind_settings(settings);
  action_button(controls, "export.preview", "Preview", column(0, 2),
                "Show it in the model's place.");
  action_button(controls, "export.geometry", "Export…", column(1, 2),
                "Write it to a file. It covers the crop box, if there is one.");
  if (previews_geometry(controls)) preview_settings(controls);
  if (settings.kind != GeometryKind::kVolume && fold("Surface"))
    changed |= surface_settings(settings.mesh.surface);
  if (changed) controls.preview.mesh.reset();
}

}  // namespace hashlight::viewer
