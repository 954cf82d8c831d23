#include "session/jobs/save_snapshot.h"

#include "core/fail.h"
#include "core/file.h"
#include "core/names.h"
#include "hashlight/files.h"
#include "nerf/snapshot/snapshot.h"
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

std::filesystem::path save_compact(const std::filesystem::path& file, const OpenModel& model) {
  const auto write = [&](const std::filesystem::path& to) {
    model.as<Testbed>()->save_compact_snapshot(to);
  };
  if (file.empty())
    return produce_new_file([&] { return unused_snapshot_path(model.name()); }, write);
  write(file);
  return file;
}

}  // namespace

std::vector<Output> SaveSnapshot::outputs(const OpenModel& model) const {
  model.require<Trainable>("be saved as a snapshot");
  if (model.as<SplatModel>() != nullptr && !file.empty() && extension_of(file) != ".hlight") {
    fail("{}: a snapshot of splats ends in .hlight; for other formats use --save_splats",
         file.string());
  }
  if (compact) check_compact_target(file, model);
  if (const auto* testbed = model.as<Testbed>()) check_snapshot_format(file, *testbed);
  return {{file.empty() ? unused_snapshot_path(model.name()) : file, "the snapshot",
           Output::Kind::kSnapshot}};
}

Answer SaveSnapshot::run(const Context& context) const {
  if (file == "/dev/null") return file;  // Encoding a large model for nobody would take seconds.
  const OpenModel& model = context.model;
  const std::filesystem::path saved =
      compact ? save_compact(file, model)
              : save_or_name_snapshot(*model.as<Trainable>(), file, model.name(), with_optimizer);
  context.tell("saved " + saved.string());
  return saved;
}

}  // namespace hashlight::job
