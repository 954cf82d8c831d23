#include "viewer/state/geometry.h"

#include <fmt/format.h>

#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

job::MakeMesh recipe_of(const GeometrySettings& settings) {
  if (settings.kind == GeometryKind::kMesh) return {settings.mesh};
  return {PointOptions{settings.mesh.surface, settings.max_points}};
}

void export_volume(Controls& controls) {
  const auto job_for = [&controls](const std::filesystem::path& file) {
    return job::SaveVolume{file, controls.geometry.volume_resolution};
  };
  const auto accept = [&controls, job_for](const std::filesystem::path& file) {
    check_volume_writable(file);
    controls.work.start(job_for(file));
  };
  choose_file(controls, {.title = "Export a volume",
                         .hint = "Densities as .nrrd or .raw, or a numbered .png for each slice.",
                         .extensions = {".nrrd", ".raw", ".png"},
                         .suggestion = controls.work.model().name + ".nrrd",
                         .accept = accept,
                         .written = [job_for](const std::filesystem::path& file) {
                           return job_for(file).files();
                         }});
}

}  // namespace

std::string size_text(const Mesh& mesh) {
  return mesh.faces.empty() ? fmt::format("{} points", mesh.positions.size())
                            : fmt::format("{} faces", mesh.faces.size());
}

bool previews_geometry(const Controls& controls) {
  return controls.geometry.kind == GeometryKind::kVolume
             ? controls.render.mode == RenderMode::kSlice
             : controls.preview.mesh != nullptr;
}

void toggle_geometry_preview(Controls& controls) {
  controls.page = Page::kExport;
  const bool showing = previews_geometry(controls);
  if (controls.geometry.kind == GeometryKind::kVolume) {
    controls.render.mode = showing ? RenderMode::kColor : RenderMode::kSlice;
    return;
  }
  if (showing) return controls.preview.mesh.reset();

  controls.work.start(recipe_of(controls.geometry));
}

void export_geometry(Controls& controls) {
  if (controls.geometry.kind == GeometryKind::kVolume) return export_volume(controls);
  const std::string& name = controls.work.model().name;
  FileRequest request = controls.geometry.kind == GeometryKind::kMesh
                            ? FileRequest{"Export a mesh",
                                          "GLB stands upright in Blender and game engines. OBJ and "
                                          "PLY keep the dataset's axes. STL is for printing.",
                                          {".glb", ".obj", ".ply", ".stl"},
                                          name + ".glb"}
                            : FileRequest{"Export points",
                                          "With colours and normals, as .ply, .glb or .obj.",
                                          {".ply", ".glb", ".obj"},
                                          name + "-points.ply"};
  request.accept = [&controls](const std::filesystem::path& file) {
    check_mesh_writable(file);
    controls.work.start(job::SaveMesh{file, recipe_of(controls.geometry), controls.preview.mesh});
  };
  choose_file(controls, std::move(request));
}

}  // namespace hashlight::viewer
