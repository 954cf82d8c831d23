#include "cli/opening.h"

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "core/fail.h"
#include "nerf/model/config_file.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Looks around the executable first, so that a moved installation or checkout finds its own copy.
fs::path find_demo_scene() {
  std::error_code ignored;
  const fs::path beside = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  const fs::path above = beside.parent_path();
  for (const fs::path& data : {above.parent_path() / "share" / "hashlight", beside / "data",
                               above / "data", fs::path(HASHLIGHT_SOURCE_DIR) / "data"}) {
    fs::path demo = data / "demo";
    if (fs::is_directory(demo, ignored)) return demo;
  }
  fail("data/demo: the demo scene is not near the program; name a scene or a snapshot");
}

}  // namespace

Inputs choose_inputs(const Options& options) {
  Inputs inputs{.scene = {},
                .snapshot = options.snapshot,
                .network = options.setup.network,
                .camera_path = options.camera_path};
  for (const fs::path& file : options.files) inputs.add(file);
  if (inputs.scene.empty() && inputs.snapshot.empty()) inputs.scene = find_demo_scene();
  return inputs;
}

std::shared_ptr<const Scene> read_scene(const fs::path& path, SceneOptions options,
                                        const CaptureOptions& capture) {
  if (path.empty()) return nullptr;
  const InterruptGuard guard;
  Progress progress("loading");
  options.progress = progress.listener();
  return std::make_shared<const Scene>(open_scene(path, options, capture));
}

std::string resolved_config(const std::string& network, std::span<const std::string> overrides) {
  return config_to_json(load_config(network, overrides)).dump();
}

void tell_loader_notes(const Scene& scene) { fmt::print(stderr, "{}", loader_notes(scene)); }

}  // namespace hashlight
