// Camera paths, instant-ngp's and nerfstudio's, which are read, flown and written again.
#include <nlohmann/json.hpp>

#include "fuzz/target.h"
#include "hashlight/camera_path.h"
#include "scene/framing.h"
#include "video/path_formats.h"

namespace hashlight::fuzz {
namespace {

class PathsTarget : public Target {
 public:
  PathsTarget() {
    scene_.framing = instant_ngp_framing(0.33, {0.5, 0.5, 0.5}, 1);
    for (const double x : {-1, 2}) scene_.frames.emplace_back().camera.pose.position = {x, 1, 0};
  }

  std::vector<std::string> seeds() const override {
    std::vector<std::string> seeds{R"({
      "camera_type": "fisheye", "render_width": 64, "render_height": 48, "seconds": 2,
      "is_cycle": false, "camera_path": [
        {"camera_to_world": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1], "fov": 50},
        {"camera_to_world": [0, 1, 0, 1, -1, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1], "fov": 60}]})",
                                   R"({"path": [{"R": [0, 0, 0, 1], "T": [0, 0, 1], "fov": 50},
        {"R": [0, 1, 0, 0], "T": [1, 0, 1], "fov": 40, "dof": 0.1, "slice": 0.5}]})"};
    CameraPath path = orbit_path({.pose = {{}, {0, 0, 4}}}, {}, {0, 1, 0});
    path.keys.resize(3);
    for (const PathCurve curve : {PathCurve::kJumps, PathCurve::kStraight, PathCurve::kQuadratic,
                                  PathCurve::kCubic, PathCurve::kThroughKeys}) {
      path.curve = curve;
      path.loop = !path.loop;
      seeds.push_back(write_instant_ngp_path(path, scene_.framing).dump());
    }
    return seeds;
  }

  bool run(std::string_view input) const override {
    return accepts([&] {
      const CameraPath path =
          load_camera_path(dir.write("path.json", input), scene_.framing, &scene_);
      require(path.seconds() >= 0 && std::isfinite(path.seconds()), "a path has a length");
      for (const double share : {0.0, 0.25, 0.5, 0.9, 1.0}) {
        const Camera camera = camera_of(path.at(share * path.seconds()), 8, 6, path.lens);
        require(is_finite(camera.pose), "poses along a path are finite");
        require(std::isnormal(camera.intrinsics.fy), "focal lengths along a path are usable");
      }
      write_instant_ngp_path(path, scene_.framing);
    });
  }

 private:
  Scene scene_;
};

}  // namespace

std::unique_ptr<Target> paths_target() { return std::make_unique<PathsTarget>(); }

}  // namespace hashlight::fuzz
