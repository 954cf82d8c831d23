#include "cli/exports.h"

#include <algorithm>

#include "cli/console.h"
#include "cli/report.h"
#include "core/fail.h"
#include "core/file.h"
#include "core/host_memory.h"
#include "hashlight/cleanup.h"
#include "scene/import/ply.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

MeshOptions mesh_options(const ExportOptions& exports) {
  MeshOptions mesh = exports.mesh;
  if (!holds_texture(exports.mesh_file)) mesh.texture_size = 0;
  return mesh;
}

/// Goes by content, since a scene does not remember where its points came from.
bool holds_points_of(const fs::path& file, const Scene* scene) {
  if (scene == nullptr || scene->points.empty() || !fs::is_regular_file(file)) return false;
  try {
    return read_ply_points(file).size() == scene->points.size();
  } catch (const Error&) {
    return false;
  }
}

/// One file's making: it shows the progress, and times the stages that this tells of.
class ExportTask {
 public:
  ExportTask(const Testbed& testbed, const fs::path& file, bool profile)
      : testbed_(testbed), file_(file), profile_(profile) {}

  OnProgress listener() {
    return [this, show = progress_.listener()](std::string_view stage, double share) {
      enter(stage);
      show(stage, share);
    };
  }

  void save(const Mesh& mesh) {
    enter("writing");
    save_mesh(file_, mesh);
    end(mesh.faces.empty()
            ? fmt::format("{} points", mesh.positions.size())
            : fmt::format("{} faces and {} vertices", mesh.faces.size(), mesh.positions.size()));
  }

  void end(std::string_view what) {
    close_stage();
    progress_.wipe();
    const double device_mib = testbed_.peak_device_mib();
    fmt::print("wrote {} to {} in {:.2f} s; peak host memory {:.0f} MiB{}\n", what, file_.string(),
               since_start_.seconds(), host_memory_use().peak_mib,
               device_mib > 0 ? fmt::format(", device memory {:.0f} MiB", device_mib) : "");
    if (profile_) print_profile("file", {stages_, 1});
  }

 private:
  void enter(std::string_view stage) {
    if (!stages_.empty() && stages_.back().name == stage) return;
    close_stage();
    stages_.push_back({std::string(stage), 1});
  }

  void close_stage() {
    if (!stages_.empty()) stages_.back().seconds = in_stage_.seconds();
    in_stage_ = {};
  }

  const Testbed& testbed_;
  const fs::path& file_;
  bool profile_;
  InterruptGuard guard_;
  Progress progress_{"exporting"};
  Stopwatch since_start_, in_stage_;
  std::vector<StageTime> stages_;
};

}  // namespace

void check_exports(const Options& options, const Scene* scene, const SourceFiles& sources) {
  const ExportOptions& exports = options.exports;
  std::vector<fs::path> taken{options.save_snapshot, options.report};
  std::erase(taken, fs::path());
  const auto claim = [&](const fs::path& file, std::string_view flag) {
    check_writable(file);
    sources.keep_from(file, flag);
    if (holds_points_of(file, scene)) {
      fail("{}: holds the scene's own points; choose another {}", file.string(), flag);
    }
    keep_if_input(file);
    if (std::ranges::any_of(taken, [&](const fs::path& it) { return is_same_file(it, file); })) {
      fail("{}: would be written twice; choose another {}", file.string(), flag);
    }
    taken.push_back(file);
  };
  if (!exports.mesh_file.empty()) {
    check_mesh_writable(exports.mesh_file);
    claim(exports.mesh_file, "--save_mesh");
    for (const fs::path& file : companion_files(exports.mesh_file)) {
      if (exports.mesh.texture_size != 0) claim(file, "--save_mesh");
    }
  }
  if (!exports.points_file.empty()) {
    check_mesh_writable(exports.points_file);
    claim(exports.points_file, "--save_points");
  }
  if (!exports.volume_file.empty()) {
    check_volume_writable(exports.volume_file);
    claim(slice_file(exports.volume_file, 0), "--save_volume");
    for (int z = 1; z < exports.volume_resolution; ++z) {
      sources.keep_from(slice_file(exports.volume_file, z), "--save_volume");
    }
  }
}

void remove_floaters(Testbed& testbed, const Scene* scene) {
  const Floaters floaters = find_floaters(testbed, scene);
  testbed.erase(floaters.cells);
  fmt::print("removed {} cells of floaters\n", floaters.occupied);
}

void write_exports(Testbed& testbed, const Scene* scene, const Options& options) {
  const ExportOptions& exports = options.exports;
  if (!exports.mesh_file.empty()) {
    ExportTask task(testbed, exports.mesh_file, options.profile);
    task.save(make_mesh(testbed, scene, mesh_options(exports), task.listener()));
  }
  if (!exports.points_file.empty()) {
    ExportTask task(testbed, exports.points_file, options.profile);
    task.save(
        make_points(testbed, scene, {exports.mesh.surface, exports.max_points}, task.listener()));
  }
  if (!exports.volume_file.empty()) {
    ExportTask task(testbed, exports.volume_file, options.profile);
    const auto [size, first, steps] =
        save_volume(testbed, exports.volume_file, exports.volume_resolution, task.listener());
    task.end(fmt::format("{}x{}x{} densities, {:g} apart from ({:g}, {:g}, {:g}),", size.x, size.y,
                         size.z, length(steps.x), first.x, first.y, first.z));
  }
}

}  // namespace hashlight
