#include <hashlight/capture.h>
#include <hashlight/meshing.h>
#include <hashlight/video.h>

/// Trains a step, then films the model and samples its volume. Returns the frames that it wrote.
extern "C" int use_hashlight(const char* folder) {
  using namespace hashlight;
  Testbed testbed({.backend = BackendChoice::kCpu,
                   .scene = std::make_shared<Scene>(open_scene(folder, {.downscale = 8}))});
  testbed.train(0);
  save_volume(testbed, "volume.raw", kMinResolution);
  const CameraPath still{.keys = {{testbed.home_view().pose}}};
  return render_video(testbed, still, "frame.png", {.width = 8, .height = 8});
}
