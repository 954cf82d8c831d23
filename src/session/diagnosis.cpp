#include "session/diagnosis.h"

namespace hashlight {

std::vector<std::string> diagnose_training(Renderable& /*model*/, const TrainingStats& stats,
                                           const Scene& /*scene*/) {
  if (stats.batch.samples_evaluated > 0) return {};
  return {"the last step's rays met nothing; train longer, or check poses with --inspect"};
}

}  // namespace hashlight
