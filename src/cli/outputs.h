// Making sure, before training, that results can be written and will replace nothing of the user's.
#pragma once

#include <set>

#include "cli/options.h"
#include "hashlight/files.h"

namespace hashlight {

/// Throws if `output` is a file that the program opens, unless it is of the `replaceable` kind.
void keep_if_input(const std::filesystem::path& output, std::optional<FileKind> replaceable = {});
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// For the snapshot and the report.
void check_outputs(const Options& options);
/// The same for --save_cameras, once the scene is open.
void check_cameras_output(const std::filesystem::path& file, const Scene* scene);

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
