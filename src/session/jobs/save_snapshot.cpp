#include "session/jobs/save_snapshot.h"

#include "hashlight/files.h"
#include "session/safekeeping.h"

namespace hashlight::job {

std::vector<Output> SaveSnapshot::outputs(const OpenModel& model) const {
  model.require<Trainable>("be saved as a snapshot");
  if (const auto* testbed = model.as<Testbed>()) check_snapshot_format(file, *testbed);
  return {{file.empty() ? unused_snapshot_path(model.name()) : file, "the snapshot",
           Output::Kind::kSnapshot}};
}

Answer SaveSnapshot::run(const Context& context) const {
  const OpenModel& model = context.model;
  const std::filesystem::path saved =
      save_or_name_snapshot(*model.as<Trainable>(), file, model.name(), with_optimizer);
  context.tell("saved " + saved.string());
  return saved;
}

}  // namespace hashlight::job
