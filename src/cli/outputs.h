// Making sure, before training, that results can be written and will replace nothing of the user's.
#pragma once

#include <set>

#include "cli/options.h"

namespace hashlight {

/// For the snapshot and the report.
void check_outputs(const Options& options);

/// The files that scenes were read from.
class SourceFiles {
 public:
  void add(const Scene& scene);
  /// Throws if `output` is one of them. `flag` is what chose it.
  void keep_from(const std::filesystem::path& output, std::string_view flag) const;

 private:
  std::set<std::filesystem::path> files_;
};

}  // namespace hashlight
