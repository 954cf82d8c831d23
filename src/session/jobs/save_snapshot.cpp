#include "session/jobs/save_snapshot.h"

#include "core/fail.h"
#include "core/names.h"
#include "hashlight/files.h"
#include "nerf/snapshot/snapshot.h"
#include "session/notes.h"
#include "session/photo_source.h"
#include "session/safekeeping.h"

namespace hashlight::job {
namespace {

void check_compact_target(const std::filesystem::path& file, const OpenModel& model) {
  model.require<Testbed>("be saved as a compact snapshot");
  check_compact_name(file);
  std::error_code missing;
  if (std::filesystem::equivalent(file, model.setup().snapshot, missing) &&
      !is_compact_snapshot(file)) {
    fail(
        "{}: a lossy compact snapshot would replace the full one that was opened; name another "
        "file",
        file.string());
  }
}

}  // namespace

std::vector<Output> SaveSnapshot::outputs(const OpenModel& model) const {
  model.require<Trainable>("be saved as a snapshot");
  if (model.as<Testbed>() == nullptr && model.shows_splats() && !file.empty() && !discards() &&
      extension_of(file) != ".hlight") {
    fail("{}: a snapshot of splats ends in .hlight; for other formats use --save_splats",
         file.string());
  }
  if (compact) check_compact_target(file, model);
  if (const auto* testbed = model.as<Testbed>()) check_snapshot_format(file, *testbed);
  return {{file.empty() ? unused_snapshot_path(model.name()) : file, "the snapshot",
           Output::Kind::kSnapshot}};
}

Answer SaveSnapshot::run(const Context& context) const {
  if (discards()) return file;  // Encoding a large model for nobody would take seconds.
  const OpenModel& model = context.model;
  Workspace& workspace = model.as<Trainable>()->workspace();
  note_way_to_photos(workspace, file.empty() ? unused_snapshot_path(model.name()) : file);
  const PassingNotes passing(workspace);
  if (compact) forget_photo_source(workspace);
  const std::filesystem::path saved =
      save_or_name_snapshot(model, file, model.name(), with_optimizer, compact);
  context.tell("saved " + saved.string() + (model.fits_into(saved) ? "" : ", without the splats"));
  return saved;
}

}  // namespace hashlight::job
