#include "cli/opening.h"

#include <future>
#include <nlohmann/json.hpp>

#include "camera/world_frame.h"
#include "cli/console.h"
#include "core/fail.h"
#include "nerf/model/config_file.h"
#include "nerf/snapshot/snapshot.h"
#include "reconstruct/footage.h"
#include "session/photo_source.h"
#include "train/viewpoints.h"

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

/// A run's flags are its own, so it does not inherit `--masks` from its snapshot.
void check_masks(MaskMeaning asked, const TestbedSetup& setup, const Workspace& saved) {
  if (!setup.scene) return;
  const MaskMeaning taken = setup.scene->masks;
  if (taken == MaskMeaning::kAuto) {
    if (asked != MaskMeaning::kAuto) note("warning: --masks has no effect; no photo has a mask");
    return;
  }
  const auto source = find_photo_source(saved, setup.snapshot);
  const MaskMeaning before = source ? source->options.masks : MaskMeaning::kAuto;
  if (asked == MaskMeaning::kAuto && before != MaskMeaning::kAuto && before != taken) {
    note("warning: the snapshot was trained with --masks {}; give that flag again",
         before == MaskMeaning::kObject ? "object" : "ignore");
  }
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
                                        CaptureOptions capture) {
  if (path.empty()) return nullptr;
  const InterruptGuard guard;
  Progress progress("loading");
  options.progress = [&progress, also = options.progress](std::string_view stage, double share) {
    progress.listener()(stage, share);
    if (also) also(stage, share);
  };
  capture.on_note = [](std::string_view text) { note("note: {}", text); };
  return std::make_shared<const Scene>(open_scene(path, options, capture));
}

std::shared_ptr<const Scene> read_cameras(const fs::path& path, const Options& options,
                                          const Scene* scene, bool photos_optional) {
  // Cameras found now would be in a frame of their own.
  if (!path.empty() && !describes_cameras(path) && find_footage(path)) {
    fail("{}: its pictures have no cameras; name a camera file", path.string());
  }
  const bool settled = scene != nullptr && scene->masks != MaskMeaning::kAuto;
  return read_scene(path,
                    {.downscale = options.scene.downscale,
                     .photos_optional = photos_optional,
                     .masks = settled ? scene->masks : options.scene.masks,
                     .poses = options.scene.poses,
                     .depth_scale = options.scene.depth_scale},
                    {.check = false});
}

OpenModel open_model(const Inputs& inputs, const Options& options) {
  // Starting a GPU takes about as long as decoding the photos.
  auto device = std::async(std::launch::async, warm_up_device, options.setup.backend);
  TestbedSetup setup = options.setup;
  setup.scene = read_scene(inputs.scene, options.scene, options.capture);
  setup.snapshot = inputs.snapshot;
  setup.network = inputs.network;
  if (setup.snapshot.empty() && names_instant_ngp_snapshot(options.save_snapshot)) {
    setup.overrides.insert(setup.overrides.begin(),
                           {"encoding.contraction=0", "marching.sky=false"});
  }
  device.get();

  if (options.scene.progress) options.scene.progress("building the model", 0);
  std::unique_ptr<Renderable> loaded = load_as_saved(setup);
  OpenModel model(setup, std::move(loaded));
  if (!options.splats.field_only) model.open_splats_in(setup.snapshot);
  check_masks(options.scene.masks, setup, model.workspace());
  model.note_photos(options.scene);
  if (options.scale) model.set_frame(with_scale(model.frame(), *options.scale));
  if (options.sets_crop && !options.level) model.renderable().set_crop(options.crop);
  if (options.near_distance && setup.scene) {
    const double share =
        *options.near_distance / Viewpoints::of(*setup.scene, model.engine().framing()).distance;
    // It is no part of the setup, which scenes that are opened later inherit.
    model.require<Testbed>("take --near_distance")
        .configure({fmt::format("training.near_distance={}", std::min(share, 2.0))});
  }
  return model;
}

std::string resolved_config(const std::string& network, std::span<const std::string> overrides) {
  return config_to_json(load_config(network, overrides)).dump();
}

}  // namespace hashlight
