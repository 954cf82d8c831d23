#pragma once

#include "cli/options.h"

namespace hashlight {

/// How a run that turns a field into splats shares its time.
struct SplatBudget {
  Budget field, splats;

  /// `is_trained` says whether the field comes from a snapshot. Throws `UsageError`.
  static SplatBudget of(const Options& options, bool is_trained, const DeviceInfo& device);
};

}  // namespace hashlight
