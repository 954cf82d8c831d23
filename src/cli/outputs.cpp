#include "cli/outputs.h"

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "hashlight/files.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Nothing for a file that is absent or that the program cannot open.
std::optional<FileKind> kind_of_existing(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return std::nullopt;
  try {
    return file_kind(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

/// Goes by content, since a scene's folder or a config's `parent` brings in files not named here.
void keep_if_input(const fs::path& output, std::optional<FileKind> replaceable) {
  if (const auto kind = kind_of_existing(output); kind && kind != replaceable) {
    fail("{}: is an input file and would be replaced; choose another output", output.string());
  }
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  return !fs::is_other(a) &&
         fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

void check_outputs(const Options& options) {
  const fs::path &snapshot = options.save_snapshot, &report = options.report;
  keep_if_input(snapshot, FileKind::kSnapshot);
  keep_if_input(report);
  if (!snapshot.empty()) check_snapshot_writable(snapshot);
  if (!report.empty()) check_writable(report);
  if (!snapshot.empty() && !report.empty() && is_same_file(snapshot, report)) {
    fail("{}: the report would replace the snapshot; give each its own name", report.string());
  }
}

void check_cameras_output(const fs::path& file, const Scene* scene) {
  if (scene == nullptr) fail("--save_cameras: there is no scene; name it beside the snapshot");
  const fs::path folder = folder_of(scene->source);
  if (fs::exists(file) && is_same_file(fs::absolute(file).parent_path(), folder / ".")) {
    fail("{}: is part of the scene and would be replaced; choose another name", file.string());
  }
  keep_if_input(file, FileKind::kScene);
  check_writable(file);
}

void SourceFiles::add(const Scene& scene) {
  const fs::path folder = folder_of(scene.source);
  std::error_code missing;
  files_.insert(fs::canonical(scene.source, missing));
  for (const Frame& frame : scene.frames)
    files_.insert(fs::canonical(folder / frame.image, missing));
  for (const SkippedFrame& frame : scene.skipped) {
    files_.insert(fs::canonical(folder / frame.image, missing));
  }
}

void SourceFiles::keep_from(const fs::path& output, std::string_view flag) const {
  std::error_code missing;
  const fs::path file = fs::canonical(output, missing);
  if (!missing && files_.contains(file)) {
    fail("{}: is part of the scene and would be replaced; choose another {}", output.string(),
         flag);
  }
}

}  // namespace hashlight
