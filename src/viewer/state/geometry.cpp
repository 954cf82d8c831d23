#include "viewer/state/geometry.h"

#include <fmt/format.h>

#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

Mesh make_geometry(Testbed& testbed, const Scene* scene, const GeometrySettings& settings,
                   const OnProgress& progress) {
  return settings.kind == GeometryKind::kMesh
             ? make_mesh(testbed, scene, settings.mesh, progress)
             : make_points(testbed, scene, {settings.mesh.surface, settings.max_points}, progress);
}

void export_volume(Controls& controls) {
  const auto accept = [&controls](const std::filesystem::path& file) {
    check_volume_writable(file);
    controls.work.start_job(
        "Writing " + file.filename().string(),
        [file, resolution = controls.geometry.volume_resolution](Testbed& testbed,
                                                                 const OnProgress& progress) {
          const auto [x, y, z] = save_volume(testbed, file, resolution, progress).size;
          return fmt::format("wrote {} × {} × {} densities to {}", x, y, z, file.string());
        });
  };
  choose_file(controls, {.title = "Export a volume",
                         .hint = "Densities as .nrrd or .raw, or a numbered .png for each slice.",
                         .extensions = {".nrrd", ".raw", ".png"},
                         .suggestion = controls.work.model().name + ".nrrd",
                         .accept = accept,
                         .first_written = [](const std::filesystem::path& file) {
                           return file.extension() == ".png" ? slice_file(file, 0) : file;
                         }});
}

void start_writing_geometry(Controls& controls, const std::filesystem::path& file) {
  check_mesh_writable(file);
  GeometrySettings settings = controls.geometry;
  if (!holds_texture(file)) settings.mesh.texture_size = 0;
  controls.work.start_job(
      "Writing " + file.filename().string(),
      [file, settings, shown = controls.preview.mesh, scene = controls.work.model().setup.scene](
          Testbed& testbed, const OnProgress& progress) {
        const auto mesh = shown ? shown
                                : std::make_shared<const Mesh>(
                                      make_geometry(testbed, scene.get(), settings, progress));
        progress("writing", 1);
        save_mesh(file, *mesh);
        return fmt::format("wrote {} to {}", size_text(*mesh), file.string());
      });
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

  const auto mesh = std::make_shared<Mesh>();
  controls.work.start_job(
      "Preview",
      [mesh, settings = controls.geometry, scene = controls.work.model().setup.scene](
          Testbed& testbed, const OnProgress& progress) {
        *mesh = make_geometry(testbed, scene.get(), settings, progress);
        return std::string();
      },
      [&controls, mesh] {
        controls.page = Page::kExport;
        controls.preview.mesh = mesh;
      });
}

void export_geometry(Controls& controls) {
  if (controls.geometry.kind == GeometryKind::kVolume) return export_volume(controls);
  const std::string& name = controls.work.model().name;
  FileRequest request = controls.geometry.kind == GeometryKind::kMesh
                            ? FileRequest{"Export a mesh",
                                          "GLB stands upright in Blender and game engines. OBJ and "
                                          "PLY keep the dataset's axes.",
                                          {".glb", ".obj", ".ply"},
                                          name + ".glb"}
                            : FileRequest{"Export points",
                                          "With colours and normals, as .ply, .glb or .obj.",
                                          {".ply", ".glb", ".obj"},
                                          name + "-points.ply"};
  request.accept = [&controls](const std::filesystem::path& file) {
    start_writing_geometry(controls, file);
  };
  choose_file(controls, std::move(request));
}

}  // namespace hashlight::viewer
