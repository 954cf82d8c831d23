#include "session/jobs/save_asset.h"

#include "core/fail.h"
#include "hashlight/asset.h"
#include "session/jobs/timed_export.h"

namespace hashlight::job {

Mesh mesh_for_asset(const OpenModel& model, MeshOptions options, const OnProgress& progress) {
  options.surface.wrap = true;
  return make_mesh(model.require<Field>("become an asset"), model.scene(), options, progress);
}

std::vector<Output> SaveAsset::outputs(const OpenModel& model) const {
  const std::filesystem::path light = environment_file(file);
  model.require<Field>("become an asset");
  if (model.scene() == nullptr) {
    fail("{}: an asset is fitted to the photos; name the scene beside the snapshot", file.string());
  }
  if (mesh.texture_size == 0) {
    fail("{}: an asset needs textures; give them a size above 0", file.string());
  }
  return {{file, "the asset"}, {light, "the asset's light", Output::Kind::kPicture}};
}

Answer SaveAsset::run(const Context& context) const {
  const Stopwatch since_start;
  TimedExport timed(context);
  const OnProgress progress = timed.listener();
  Field& field = context.model.require<Field>("become an asset");
  Mesh baked = mesh_for_asset(context.model, mesh, progress);

  Budget for_fit = budget;
  if (budget.seconds) {
    // Most of the time that is held back goes into compressing the textures.
    constexpr double kSecondsPerTexel = 7e-7;
    const double writing = kSecondsPerTexel * static_cast<double>(baked.texture.texels.size());
    for_fit.seconds = *budget.seconds - since_start.seconds() - writing;
    if (*for_fit.seconds < *budget.seconds / 10) {
      context.on_message({Message::Kind::kWarning,
                          "the mesh left little time to fit its materials; allow more seconds"});
    }
  }
  const Asset asset =
      fit_asset(std::move(baked), field, *context.model.scene(), for_fit, {progress});
  progress("writing", 1);
  save_asset(file, asset);
  timed.finish(fmt::format("an asset of {} faces", asset.mesh.faces.size()), file);
  return file;
}

}  // namespace hashlight::job
