// Camera files in JSON. The parts: the file, its PLY points, and a transforms_test.json.
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "fuzz/target.h"
#include "scene/scene_fixture.h"

namespace hashlight::fuzz {
namespace {

using Json = nlohmann::json;

/// Keys for the root, each set in a seed of its own.
constexpr const char* kRootKeys[] = {
    R"({"fl_x": 10, "fl_y": "11", "cx": 4, "cy": 3, "w": 8, "h": 6, "k1": 0.1, "k2": 0, "p1": 0.01,
        "p2": 0, "aabb_scale": 4, "scale": 0.3, "offset": [0.5, 0.5, 0.5], "up": [0, 0, 1]})",
    R"({"x_fov": 50, "aabb": [[-1, -1, -1], [1, 1, 1]], "render_aabb": [[0, 0, 0], [1, 1, 1]],
        "n_frames": 2, "sharpen": 0.5, "envmap": "sky.png", "from_mitsuba": true})",
    R"({"camera_model": "OPENCV_FISHEYE", "distortion_params": [0.1, 0, 0, 0, 0, 0],
        "fisheye_crop_radius": 30, "train_filenames": ["test/r_0", "test/r_1"],
        "test_filenames": ["test/r_2"], "val_filenames": []})",
    R"({"camera_model": "FISHEYE624", "k5": 0.01, "s1": 0.01, "fix_premult": true})",
    R"({"camera_model": "FOV", "omega": 0.5, "black_transparent": true})",
    R"({"ftheta_p0": 0, "ftheta_p1": 0.1, "ftheta_p2": 0.001, "w": 8, "h": 6})",
    R"({"latlong": true, "equirectangular": false, "is_fisheye": false})",
    R"({"orthographic": true, "white_transparent": false, "camera_angle_y": 0.6})"};

std::string ply_header(std::string_view format, int vertices) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty double y\n"
      "property short z\nproperty uchar red\nelement face 0\nend_header\n",
      format, vertices);
}

class CamerasTarget : public Target {
 public:
  CamerasTarget() {
    for (const char* photo : {"test/r_0.png", "test/r_1.png", "rgb/0.jpg", "rgb/1.jpg", "m.png"}) {
      dir.write(photo, testing::plain_png(8, 6));
    }
    dir.write("test/r_2.jpg", testing::encode_jpeg(6, std::vector<std::uint8_t>(6 * 8 * 3, 90),
                                                   {.exif_orientation = 6}));
    dir.write("depth/0.exr", testing::encode_exr(4, std::vector(12, 2.0F), 1));
  }

  std::vector<std::string> seeds() const override {
    Json demo = read_json(testing::demo_dir() / "transforms_test.json");
    demo["frames"].erase(demo["frames"].begin() + 3, demo["frames"].end());
    std::vector<std::string> seeds{content_of(testing::demo_dir() / "transforms_test.json"),
                                   demo.dump() + kNextPart + kNextPart + demo.dump(),
                                   "// By hand.\n{\"unused\": [NaN,], /**/" + demo.dump().substr(1),
                                   R"({"K": [10, 0, 0, 0, 10, 0, 4, 3, 1], "w": 8, "h": 6,
                                       "poses": [[0, 0, 0, 1, 0, 0, 0], [0, 0.6, 0, 0.8, 1, 0, 0]],
                                       "perFrameIntrinsicCoeffs": [[9, 9, 4, 3], [8, 8, 4, 3]]})"};
    std::string& utf16 = seeds.emplace_back("\xff\xfe");
    for (const char letter : demo.dump()) utf16 += {letter, '\0'};

    for (const char* keys : kRootKeys) {
      Json file = demo;
      file.update(Json::parse(keys));
      seeds.push_back(file.dump());
    }
    seeds.push_back(with_frame_keys(demo).dump());

    demo["ply_file_path"] = "points.ply";
    demo["applied_transform"] = {{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, -1, 0}};
    std::string text = ply_header("ascii", 12), binary = ply_header("binary_little_endian", 12);
    for (int i = 0; i < 12; ++i) {
      text += fmt::format("0.{} -0.{} 0 255\n", i, i % 5);
      binary += testing::packed(static_cast<float>(i) / 20, i % 5 / 9.0, std::int16_t{0}, 'r');
    }
    seeds.insert(seeds.end(), {demo.dump() + kNextPart + text, demo.dump() + kNextPart + binary});
    return seeds;
  }

  bool run(std::string_view input) const override {
    const auto parts = parts_of(input);
    const auto file = dir.write("transforms.json", parts[0]);
    dir.write("points.ply", parts[1]);
    if (json_may_leave_folder(file)) return false;
    if (parts[2].empty()) return accepts_scene(file, input);
    return !json_may_leave_folder(dir.write("transforms_test.json", parts[2])) &&
           accepts_scene(dir.path(), input);
  }

 private:
  static Json with_frame_keys(Json file) {
    file.update(Json::parse(R"({"rolling_shutter": [0, 0, 1], "integer_depth_scale": 1,
                                "enable_depth_loading": true, "sharpness_discard_threshold": 0.5})"));
    for (Json& frame : file["frames"]) {
      frame.update({{"transform_matrix_start", frame["transform_matrix"]},
                    {"transform_matrix_end", frame["transform_matrix"]},
                    {"sharpness", 20},
                    {"fl_x", 9},
                    {"mask_path", "m.png"},
                    {"depth_path", "depth\\0.exr"}});
    }
    return file;
  }
};

}  // namespace

std::unique_ptr<Target> cameras_target() { return std::make_unique<CamerasTarget>(); }

}  // namespace hashlight::fuzz
