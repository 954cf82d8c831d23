// What a transforms file can say beyond plain cameras: lenses, motion, masks, depth and points.
#include "camera/lens.h"
#include "image/pixel.h"
#include "image/srgb.h"
#include "scene/framing.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

class TransformsTest : public SceneTest {
 protected:
  /// The first frame of a file with a focal length and these keys.
  Frame first(std::string_view root, std::string_view frame_keys = "") {
    const std::string keys = fmt::format("{}{}{}", kFocal, root.empty() ? "" : ", ", root);
    return load(keys, {entry("a.png", frame_keys)}).frames.at(0);
  }

  Intrinsics camera(std::string_view root, std::string_view frame_keys = "") {
    return first(root, frame_keys).camera.intrinsics;
  }

  /// Writes a grey image of 4×3 pixels whose left column has another value than the rest.
  void add_layer(const std::string& name, int left, int rest, int bits = 8) {
    std::vector<int> samples(12, rest);
    samples[0] = samples[4] = samples[8] = left;
    dir.write(name, encode_png(4, samples, {1, bits}));
  }
};

/// The top row: '#' for opaque, '.' for empty, '~' for anything between and 'x' for masked.
std::string top_row(const Frame& frame) {
  const Photo& photo = frame.photo;
  std::string row;
  for (int x = 0; x < photo.width; ++x) {
    const float alpha = photo.at(x, 0).alpha;
    row += is_masked(photo.bytes.data(), photo.format, x) ? 'x' : ".~#"[(alpha > 0) + (alpha == 1)];
  }
  return row;
}

std::vector<float> coefficients(const Lens& lens) {
  return {lens.k1, lens.k2, lens.k3, lens.k4, lens.k5, lens.k6, lens.p1, lens.p2};
}

// Awkward input: OpenCV's k3; FULL_OPENCV; a fisheye's k3 and k4 beside p1 = p2 = 0;
// `camera_model`.
TEST_F(TransformsTest, EveryCoefficientIsUsed) {
  using Values = std::vector<float>;
  const std::string four = R"("k1": 1, "k2": 2, "k3": 3, "k4": 4, "p1": 0, "p2": 0, )";
  const Lens full = camera(four + R"("camera_model": "FULL_OPENCV", "k5": 5, "k6": 6)").lens;
  EXPECT_EQ(full.model, LensModel::kOpenCv);
  EXPECT_EQ(coefficients(full), (Values{1, 2, 3, 4, 5, 6, 0, 0}));
  for (const char* key : {R"("is_fisheye": true)", R"("camera_model": "OPENCV_FISHEYE")"}) {
    EXPECT_EQ(camera(key).lens.model, LensModel::kFisheye);
    EXPECT_EQ(coefficients(camera(four + key).lens), (Values{1, 2, 3, 4, 0, 0, 0, 0}));
  }
  EXPECT_EQ(coefficients(camera(R"("distortion_params": [1, 2, 3, 0, 5, 6])").lens),
            (Values{1, 2, 3, 0, 0, 0, 5, 6}));
  const Lens aria =
      camera(R"("camera_model": "FISHEYE624", "distortion_params": [1,2,3,4,5,6,7,8,9,10,11,12])")
          .lens;
  EXPECT_EQ(coefficients(aria), (Values{1, 2, 3, 4, 5, 6, 8, 7}));
  EXPECT_EQ(aria.s4, 12);
  EXPECT_TRUE(refuses(R"("camera_model": "VR180_L")", "VR180_L"));
}

TEST_F(TransformsTest, AFrameCanHaveAnotherLensThanTheRoot) {
  for (const char* key : {R"("is_fisheye": false,)", R"("camera_model": "PINHOLE",)"}) {
    EXPECT_EQ(camera(R"("is_fisheye": true)", key).lens.model, LensModel::kPinhole);
  }
}

// Awkward input: `"latlong": false`; nerfstudio's EQUIRECTANGULAR.
TEST_F(TransformsTest, PanoramasSpanTheSphereWithoutAFocalLength) {
  EXPECT_EQ(camera(R"("latlong": false)").lens.model, LensModel::kPinhole);
  const auto ray = [&](const char* key) {
    return unproject(load(key).frames.at(0).camera.intrinsics, {6, 1.5F});
  };
  const Vec3 halfway_up{std::sqrt(0.5F), std::sqrt(0.5F), 0};
  EXPECT_LT(length(ray(R"("latlong": true)") - halfway_up), 1e-6);
  EXPECT_LT(length(ray(R"("camera_model": "EQUIRECTANGULAR")") - halfway_up), 1e-6);
  EXPECT_LT(length(ray(R"("equirectangular": true)") - Vec3{std::sqrt(0.75F), 0.5F, 0}), 1e-6);
}

TEST_F(TransformsTest, FThetaTakesStatedPixels) {
  const Intrinsics k =
      load(R"("w": 800, "h": 600, "ftheta_p0": 0, "ftheta_p1": 2e-3, "ftheta_p2": 1e-6,
              "ftheta_p3": 1e-9, "ftheta_p4": -1e-12)")
          .frames.at(0)
          .camera.intrinsics;
  // This is 300 stated pixels from the centre.
  EXPECT_NEAR(std::asin(unproject(k, {7, 3}).x), 0.6 + 0.09 + 0.027 - 0.0081, 1e-6);
}

TEST_F(TransformsTest, OrthographicCamerasAreSizedInTheirToolsUnits) {
  EXPECT_FLOAT_EQ(ray_start(camera(R"("camera_model": "ORTHOPHOTO")"), {8, 3}).x, 0.4F);
  EXPECT_FLOAT_EQ(ray_start(camera(R"("orthographic": true, "scale": 0.1)"), {8, 3}).x, 4);
}

TEST_F(TransformsTest, ARollingShutterRunsFromStartToEnd) {
  const std::string_view poses = R"("transform_matrix_start": [[1,0,0,7],[0,1,0,0],[0,0,1,0]],
                                    "transform_matrix_end": [[1,0,0,8],[0,1,0,0],[0,0,1,0]],)";
  const Camera moving = first(R"("rolling_shutter": [0.25, 0, 0.5])", poses).camera;
  EXPECT_EQ(moving.pose.position.x, 7);
  ASSERT_TRUE(moving.motion);
  EXPECT_EQ(moving.motion->end.position.x, 8);
  const auto [start, across, down, open] = moving.motion->shutter;
  EXPECT_EQ((std::vector{start, across, down, open}), (std::vector{0.25F, 0.0F, 0.5F, 0.0F}));
  EXPECT_FALSE(first("", poses).camera.motion);
}

TEST_F(TransformsTest, MitsubasCamerasAreTurned) {
  const Scene scene = load(R"("fl_x": 9, "from_mitsuba": true)");
  const Mat3d& axes = scene.frames.at(0).camera.pose.rotation;
  EXPECT_EQ(axes.x + axes.y + axes.z, (Vec3d{-1, 1, -1}));
  EXPECT_LT(length(scene.framing.to_model({1, 0, 0}) - Vec3d{0.825, 0.165, 0.165}), 1e-12);
}

TEST_F(TransformsTest, TheCropBoxReturnsToTheDatasetsFrame) {
  const auto crop = load(R"("fl_x": 9, "scale": 0.5, "render_aabb": [[0,0,0],[1,2,3]])").crop;
  ASSERT_TRUE(crop);
  EXPECT_EQ(crop->center, (Vec3d{2, 0, 1}));
  EXPECT_EQ(crop->size, (Vec3d{6, 2, 4}));
  EXPECT_FALSE(load(kFocal).crop);
}

TEST_F(TransformsTest, FramesAreThinnedByCountAndSharpness) {
  add_photos({"1.png", "2.png", "3.png", "10.png"});
  const std::vector frames{entry("10", R"("sharpness": 90,)"), entry("3", R"("sharpness": 0,)"),
                           entry("2", R"("sharpness": 20,)"), entry("1", R"("sharpness": 90,)")};
  EXPECT_EQ(names(load(kFocal, frames)).size(), 4U);
  EXPECT_EQ(names(load(R"("fl_x": 9, "n_frames": 2)", frames)), (Names{"1.png", "2.png"}));
  const Scene sharp = load(R"("fl_x": 9, "sharpness_discard_threshold": 0.5)", frames);
  EXPECT_EQ(names(sharp), (Names{"1.png", "10.png"}));
  EXPECT_TRUE(was_skipped(sharp, "2", "blurrier"));
}

TEST_F(TransformsTest, TheLimitOnFramesCountsAllThatAreListed) {
  std::vector<std::string> frames(50'000, "0");
  frames[0] = entry("a.png");
  const std::string keys = R"("fl_x": 9, "n_frames": 1)";
  EXPECT_EQ(names(load(keys, frames)), Names{"a.png"});
  frames.emplace_back("0");
  EXPECT_TRUE(fails_with("has over 50000 frames", [&] { load(keys, frames); }));
}

TEST_F(TransformsTest, AnOffsetThatASnapshotCouldNotHoldIsRefused) {
  EXPECT_TRUE(refuses(R"("offset": [0, 1e39, 0])", "its size or place is out of range"));
}

TEST_F(TransformsTest, WhiteAndBlackCanBeEmpty) {
  dir.write("a.png", encode_png(4, {0, 1, 254, 255}, {1}));
  EXPECT_EQ(top_row(first(R"("white_transparent": true)")), "###.");
  EXPECT_EQ(top_row(first(R"("black_transparent": true)")), ".###");
  EXPECT_TRUE(first(R"("black_transparent": true)").photo.has_alpha);
}

TEST_F(TransformsTest, SharpeningActsOnLinearLight) {
  dir.write("a.png", encode_png(3, {13107, 26214, 13107}, {1, 16}));
  const float expected = 2 * srgb_to_linear(0.4F) - srgb_to_linear(0.2F);
  EXPECT_NEAR(first(R"("sharpen": 0.5)").photo.at(1, 0).rgb.x, linear_to_srgb(expected), 1e-4);
}

TEST_F(TransformsTest, ExrColourMayBeStraight) {
  dir.write("a.png", encode_exr(1, {0.2F, 0.2F, 0.2F, 0.5F}, 4));
  EXPECT_NEAR(first(R"("fix_premult": true)").photo.at(0, 0).rgb.x, linear_to_srgb(0.2F) / 2, 1e-4);
}

// Awkward input: alpha 0 against a mask, from each source with its own polarity.
TEST_F(TransformsTest, AlphaIsEmptySpaceAndAMaskIsIgnored) {
  const auto with_file = [&](const std::string& name, int rest, std::string_view note) {
    add_layer(name, 0, rest);
    const Scene scene =
        load(kFocal, {entry("a.png", name == "m.png" ? R"("mask_path": "m",)" : "")});
    std::filesystem::remove(dir / name);
    EXPECT_TRUE(has_note(scene, note)) << name;
    EXPECT_EQ(scene.frames.at(0).photo.has_alpha, name.find("alpha") != name.npos);
    return top_row(scene.frames.at(0));
  };
  EXPECT_EQ(with_file("m.png", 255, "black is ignored"), "xx######");
  EXPECT_EQ(with_file("masks/a.png", 1, "black is ignored"), "xx######");
  EXPECT_EQ(with_file("masks/a.png.png", 255, "black is ignored"), "xx######");
  EXPECT_EQ(with_file("dynamic_mask_a.png", 1, "all but its black"), "##xxxxxx");
  EXPECT_EQ(with_file("a.alpha.png", 255, "empty space"), "..######");
  EXPECT_EQ(with_file("a.png.alpha.png", 128, "empty space"), "..~~~~~~");
}

// Awkward input: masks for only some photos, or at another size.
TEST_F(TransformsTest, MasksAreOptionalButMustHaveThePhotosShape) {
  add_photos({"b.png", "c.png", "d.png"});
  add_layer("m.png", 0, 255);
  dir.write("tall.png", plain_png(3, 9));
  options.downscale = 2;
  const Scene scene = load(kFocal, {entry("a", R"("mask_path": "m.png",)"), entry("b"),
                                    entry("c", R"("mask_path": "gone.png",)"),
                                    entry("d", R"("mask_path": "tall.png",)")});
  EXPECT_EQ(top_row(scene.frames.at(0)), "x###");
  EXPECT_EQ(top_row(scene.frames.at(1)), "####");
  EXPECT_EQ(top_row(scene.frames.at(2)), "####");
  EXPECT_TRUE(has_note(scene, "c.png, lack their listed mask"));
  EXPECT_TRUE(was_skipped(scene, "d.png", "tall.png: it is 3x9 and its photo 8x6"));
}

TEST_F(TransformsTest, AFisheyesCornersCanBeMasked) {
  EXPECT_EQ(top_row(first(R"("is_fisheye": true, "w": 80, "fisheye_crop_radius": 30)")),
            "xx####xx");
}

// Awkward input: `depth_path` with no scale; depth at another size.
TEST_F(TransformsTest, DepthIsScaledAndWhatWasAssumedIsSaid) {
  const auto corner = [&](std::string_view root, std::string_view file) {
    const DepthMap map = first(root, fmt::format(R"("depth_file_path": "{}",)", file)).depth;
    return map.depths.empty() ? "none"
                              : fmt::format("{}x{} {:g} {:g}", map.width, map.height, map.depths[0],
                                            map.depths.back());
  };
  add_layer("d.png", 0, 40001, 16);
  dir.write("d.exr", encode_exr(16, std::vector(16 * 12, 2.5F), 1));
  dir.write("d.npy", npy_file("(1, 2, 1)", packed(-1.0F, 1500.0F), "<f4"));
  dir.write("tall.png", plain_png(3, 9));
  EXPECT_EQ(corner("", "d.png"), "4x3 0 40.001");
  EXPECT_EQ(corner(R"("integer_depth_scale": 2)", "d.png"), "4x3 0 80002");
  EXPECT_EQ(corner("", "d.exr"), "8x6 2.5 2.5");
  EXPECT_EQ(corner("", "d.npy"), "2x1 0 1.5");
  EXPECT_EQ(corner(R"("enable_depth_loading": false)", "d.png"), "none");
  for (const auto& [file, note] : {std::pair{"d.png", "taken as thousandths"},
                                   {"tall.png", "of another shape"},
                                   {"gone.png", "lack their listed depth"}}) {
    EXPECT_TRUE(
        has_note(load(kFocal, {entry("a", fmt::format(R"("depth_path": "{}",)", file))}), note));
  }
}

TEST_F(TransformsTest, PointsGetTheAppliedTransformOnlyIfTheyLackIt) {
  const std::string_view root = R"("fl_x": 9, "ply_file_path": "p.ply",
                                   "applied_transform": [[0,1,0,0],[1,0,0,0],[0,0,-1,0]])";
  for (const char* point : {"1 2 -9", "2 1 9"}) {
    dir.write("p.ply", std::string("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                                   "property float y\nproperty float z\nend_header\n") +
                           point);
    EXPECT_EQ(load(root).points, (std::vector<Vec3d>{{1, 2, -9}}));
  }
  dir.write("p.ply", "solid");
  EXPECT_TRUE(has_note(load(root), "sparse points are not used"));
}

}  // namespace
}  // namespace hashlight::testing
