#include "session/options_as_saved.h"

#include "nerf/snapshot/snapshot.h"
#include "session/open_model.h"
#include "session/photo_source.h"

namespace hashlight {
namespace {

/// Takes no device memory.
Workspace workspace_in(const std::filesystem::path& file) {
  if (!holds_splats(file)) return load_snapshot(file).info.workspace;
  return SplatModel(file, {.backend = BackendChoice::kCpu}).workspace();
}

}  // namespace

SceneOptions options_as_saved(const Inputs& inputs, const SceneOptions& otherwise) {
  if (inputs.scene.empty() || inputs.snapshot.empty() || holds_mesh(inputs.snapshot)) {
    return otherwise;
  }
  const auto source = find_photo_source(workspace_in(inputs.snapshot), inputs.snapshot);
  std::error_code missing;
  const bool is_noted = source && std::filesystem::equivalent(source->scene, inputs.scene, missing);
  return is_noted ? source->options : otherwise;
}

}  // namespace hashlight
