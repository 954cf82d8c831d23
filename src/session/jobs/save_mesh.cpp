#include "session/jobs/save_mesh.h"

#include <fmt/format.h>

#include "core/fail.h"
#include "core/names.h"
#include "session/jobs/timed_export.h"

namespace hashlight::job {

std::vector<Output> SaveMesh::outputs(const OpenModel& model) const {
  if (!ready) recipe.outputs(model);
  const auto* const mesh = std::get_if<MeshOptions>(&recipe.options);
  if (mesh == nullptr && extension_of(file) == ".stl") {
    fail("{}: not a format for points; end the name in .ply, .glb or .obj", file.string());
  }
  const bool is_textured = ready ? !ready->uvs.empty() : mesh != nullptr && mesh->texture_size != 0;
  const std::string_view purpose = mesh != nullptr ? "the mesh" : "the points";
  std::vector<Output> files{{file, purpose}};
  for (const std::filesystem::path& companion : companion_files(file)) {
    const auto kind =
        companion.extension() == ".png" ? Output::Kind::kPicture : Output::Kind::kOther;
    if (is_textured) files.push_back({companion, purpose, kind});
  }
  return files;
}

Answer SaveMesh::run(const Context& context) const {
  TimedExport timed(context);
  const OnProgress progress = timed.listener();
  MakeMesh fitted = recipe;
  if (auto* const options = std::get_if<MeshOptions>(&fitted.options);
      options != nullptr && !holds_texture(file)) {
    options->texture_size = 0;
  }
  const auto mesh =
      ready ? ready : std::make_shared<const Mesh>(fitted.make(context.model, progress));
  progress("writing", 1);
  save_mesh(file, *mesh);
  const std::size_t faces = mesh->faces.size(), vertices = mesh->positions.size();
  timed.finish(faces == 0 ? fmt::format("{} points", vertices)
                          : fmt::format("{} faces and {} vertices", faces, vertices),
               file);
  return {};
}

}  // namespace hashlight::job
