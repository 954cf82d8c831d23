// Opening scenes: camera files, the photos that they name, and splits.
#include "core/names.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

TEST_F(SceneTest, InspectionShowsFramesAndSkips) {
  const Scene scene =
      load(R"("fl_x": 10.1, "k1": 0.1, "k2": 0.2, "k3": 0.3, "p1": 0.4, "p2": 0.5)",
           {entry("a", "", "[[0,-1,0,1],[1,0,0,2],[0,0,1,3]]"), R"({"file_path": "b\""})"});
  EXPECT_EQ(inspect_json(scene),
            R"({
  "frames": [
    {"image": "a.png", "split": "train", "width": 8, "height": 6, "fx": 10.1, "fy": 10.1, )"
            R"("cx": 4, "cy": 3, "lens": {"model": "opencv", "k1": 0.1, )"
            R"("k2": 0.2, "k3": 0.3, "k4": 0, "k5": 0, "k6": 0, "p1": 0.4, "p2": 0.5, )"
            R"("s1": 0, "s2": 0, "s3": 0, "s4": 0}, "camera_to_world": )"
            R"([[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]}
  ],
  "skipped": [
    {"image": "b\"", "reason": "no pose; add \"transform_matrix\""}
  ]
}
)");
}

// Awkward input: quoted numbers and 3×4 matrices.
TEST_F(SceneTest, OtherSpellingsGiveTheSameScene) {
  const std::string expected = inspect_json(load(kFocal));
  for (const char* pose :
       {R"([["1",0,0," 1.0"],[0,1,-0.0,"+2"],[0,0,1,"3e0"]])",
        "[1,0,0,1, 0,1,0,2, 0,0,1,3, 0,0,0,1]", "[[2,0,0,1],[0,2,0,2],[0,0,2,3],[0,0,0,1]]"}) {
    EXPECT_EQ(inspect_json(load(R"("fl_x": "10", "w": 8.0, "k1": 0)", {entry(".//a", "", pose)})),
              expected);
  }
}

// Awkward input: JSON with a BOM, UTF-16, CRLF or comments.
TEST_F(SceneTest, OtherEncodingsGiveTheSameScene) {
  const std::string expected = inspect_json(load(kFocal));
  const std::string text =
      "// A comment\r\n" + camera_file("/* Another */\r\n\"fl_x\": 1e1", {entry("a")});
  std::string wide = "\xff\xfe";
  for (const char c : text) wide += {c, '\0'};
  for (const std::string& file : {text, "\xef\xbb\xbf" + text, wide}) {
    EXPECT_TRUE(describes_cameras(dir.write("transforms.json", file)));
    EXPECT_EQ(inspect_json(open("transforms.json")), expected);
  }
}

// Awkward input: only a field of view.
TEST_F(SceneTest, EveryFocalLengthSpellingIsRead) {
  EXPECT_EQ(intrinsics(R"("camera_angle_x": 1.5707963)"), "8x6 f 4 4 c 4 3");
  EXPECT_EQ(intrinsics(R"("camera_angle_y": 1.5707963)"), "8x6 f 3 3 c 4 3");
  EXPECT_EQ(intrinsics(R"("x_fov": 90, "fl_x": 9, "y_fov": 90)"), "8x6 f 4 3 c 4 3");
  EXPECT_EQ(intrinsics(R"("fl_x": 9, "camera_angle_x": 1, "fl_y": 7)"), "8x6 f 9 7 c 4 3");
}

// Awkward input: intrinsics at the root, per frame, or split between them.
TEST_F(SceneTest, FrameKeysOverrideTheRoot) {
  const std::string_view root = R"("fl_x": 9, "fl_y": 7, "cx": 5, "cy": 2)";
  EXPECT_EQ(intrinsics(root, R"("cy": 1,)"), "8x6 f 9 7 c 5 1");
  EXPECT_EQ(intrinsics(root, R"("camera_angle_x": 1.5707963,)"), "8x6 f 4 4 c 5 2");
  EXPECT_EQ(intrinsics(R"("fl_y": 7)", R"("fl_x": 9,)"), "8x6 f 9 7 c 4 3");
}

// Awkward input: photos resized after the camera file was written.
TEST_F(SceneTest, IntrinsicsFollowResizingAndDownscaling) {
  const std::string_view root = R"("fl_x": 40, "cx": 20, "cy": 10, "w": 32, "h": 24)";
  EXPECT_EQ(intrinsics(root), "8x6 f 10 10 c 5 2.5");
  EXPECT_TRUE(has_note(load(root), "rescaled"));
  EXPECT_TRUE(has_note(load(R"("fl_x": 40, "w": 32, "h": 12)"), "stretched"));
  options.downscale = 5;
  EXPECT_EQ(intrinsics(root), "1x1 f 2 2 c 1 0.5");
}

// Awkward input: portrait and landscape together.
TEST_F(SceneTest, PortraitAndLandscapePhotosMix) {
  dir.write("b.png", plain_png(6, 8));
  const Scene scene = load(kFocal, {entry("a.png"), entry("b.png")});
  EXPECT_EQ(summary(scene.frames.at(0)), "8x6 f 10 10 c 4 3");
  EXPECT_EQ(summary(scene.frames.at(1)), "6x8 f 10 10 c 3 4");
}

// Awkward input: JPEG with an EXIF orientation.
TEST_F(SceneTest, ExifOrientationAppliesOnlyIfTheCameraAgrees) {
  const std::vector<std::uint8_t> grey(std::size_t{32} * 16);
  dir.write("b.jpg", encode_jpeg(32, grey, {.channels = 1, .exif_orientation = 6}));
  dir.write("c.jpg", encode_jpeg(32, grey, {.channels = 1}));
  const std::string_view portrait = R"("w": 16, "h": 32,)";
  const Scene scene =
      load(kFocal, {entry("b.jpg", portrait), entry("b.jpg", R"("w": 32, "h": 16,)"),
                    entry("b.jpg"), entry("c.jpg", portrait)});
  EXPECT_EQ(scene.frames.at(0).photo.width, 16);
  EXPECT_EQ(scene.frames.at(1).photo.width, 32);
  EXPECT_EQ(scene.frames.at(2).photo.width, 32);
  EXPECT_TRUE(was_skipped(scene, "c.jpg", "32x16 but its camera is 16x32"));
}

TEST_F(SceneTest, BadValuesAreRefusedByKey) {
  EXPECT_TRUE(refuses(R"("cx": "1,5")", R"("cx" holds "1,5")"));
  EXPECT_TRUE(refuses(R"("k1": NaN)", R"("k1" holds NaN)"));
  EXPECT_TRUE(refuses(R"("fl_y": -3)", "focal length of -3"));
  EXPECT_TRUE(refuses(R"("camera_angle_y": 40)", "check its unit"));
  EXPECT_TRUE(refuses(R"("w": 0)", "size of 0x0"));
  EXPECT_TRUE(refuses(R"("scale": 0)", "transforms.json: a scale of 0"));
  EXPECT_TRUE(refuses(R"("aabb": [[1,1,1],[0,0,0]])", "aabb"));
  EXPECT_TRUE(refuses(R"("offset": [1, 2])", "offset"));
  EXPECT_TRUE(refuses(R"("render_aabb": [1, 2])", "render_aabb"));
  EXPECT_TRUE(fails_with("no focal length", [&] { load(R"("w": 8)"); }));
}

TEST_F(SceneTest, ValuesOfAnyTypeLoadOrFailInOneLine) {
  for (const char* key : {"file_path",
                          "transform_matrix",
                          "fl_x",
                          "w",
                          "cx",
                          "k1",
                          "camera_model",
                          "distortion_params",
                          "aabb",
                          "aabb_scale",
                          "offset",
                          "up",
                          "frames",
                          "train_filenames",
                          "mask_path",
                          "depth_path",
                          "render_aabb",
                          "n_frames",
                          "sharpen",
                          "sharpness_discard_threshold",
                          "ply_file_path",
                          "ftheta_p1",
                          "orthographic",
                          "rolling_shutter",
                          "normal_mts_args"}) {
    for (const char* value :
         {"null", "true", "-1", "1e300", R"("\n")", "[]", "[[],1]", R"({"a":1})"}) {
      // Of two equal keys the later one counts.
      const auto with_value = [&](std::string object) {
        return object.insert(object.size() - 1, fmt::format(R"(,"{}": {})", key, value));
      };
      for (const std::string& text : {with_value(camera_file(kFocal, {entry("a")})),
                                      camera_file(kFocal, {with_value(entry("a")), value})}) {
        EXPECT_TRUE(fails_with(dir.path().string(), [&] {
          const Scene scene = load_scene(dir.write("transforms.json", text));
          throw Error(std::isnormal(scene.framing.scale) ? scene.source.string() : text);
        }));
      }
    }
  }
}

// Awkward input: paths with backslashes, spaces, brackets or non-Latin names; without extension,
// with a dot in the stem or in another case; from another folder or computer; `images_4`.
TEST_F(SceneTest, OddPathsAreFound) {
  const Names photos{"Sub/IMG.PNG",    "Sub/a.b.png",       "Sub/狐 [1].png",
                     "images/far.png", "images/left/1.png", "images_4/small.png"};
  add_photos(photos);
  const Scene scene = load(
      R"("fl_x": 40, "w": 32)",
      {entry("sub/img.png"), entry(R"(.\\Sub/a.b)"), entry((dir / "Sub/狐 [1].png").string()),
       entry(R"(C:\\Users\\far.png)"), entry("/data/images/left/1"), entry("images/small.png")});
  EXPECT_EQ(names(scene), photos);
  EXPECT_TRUE(has_note(scene, "3 of 6 photos"));
}

TEST_F(SceneTest, AConvertedPhotoIsFoundUnderItsOldName) {
  EXPECT_EQ(names(load(kFocal, {entry("a.HEIC")})), Names{"a.png"});
}

TEST_F(SceneTest, AGuessNeverTakesAnotherFramesPhoto) {
  const Scene scene = load(kFocal, {entry("a.png"), entry("right/a.png")});
  EXPECT_EQ(names(scene), Names{"a.png"});
  EXPECT_TRUE(was_skipped(scene, "right/a.png", "missing"));
}

// Awkward input: missing and truncated photos; NaN or a singular matrix in one pose.
TEST_F(SceneTest, BadFramesAreSkippedAndNamed) {
  dir.write("cut.png", plain_png(8, 6).substr(0, 45));
  const Scene scene =
      load(kFocal, {entry("a.png"), entry("gone.png"), entry("cut.png"),
                    entry("nan.png", "", "[[NaN,0,0,1],[0,1,0,2],[0,0,1,3]]"),
                    entry("flat.png", "", "[[1,1,0,1],[0,0,0,2],[0,0,1,3]]"),
                    entry("zero.png", "", "[[0,0,0,0],[0,0,0,0],[0,0,0,0]]"),
                    entry("turned.png", "", "[[1,0,0,0],[0,1,0,0],[0,0,1,0],[1,2,3,1]]")});
  EXPECT_EQ(names(scene), Names{"a.png"});
  EXPECT_TRUE(was_skipped(scene, "gone.png", "missing (tried gone.png, images/gone.png)"));
  EXPECT_TRUE(was_skipped(scene, "cut.png", "undecodable"));
  EXPECT_TRUE(was_skipped(scene, "nan.png", "NaN"));
  EXPECT_TRUE(was_skipped(scene, "flat.png", "singular"));
  EXPECT_TRUE(was_skipped(scene, "zero.png", "singular"));
  EXPECT_TRUE(was_skipped(scene, "turned.png", "transpose"));
}

TEST_F(SceneTest, WhatIsNotASceneIsRefused) {
  EXPECT_TRUE(fails_with("holds no cameras", [&] { load_scene(dir.path()); }));
  EXPECT_TRUE(fails_with("nowhere: cannot read", [&] { load_scene(dir / "nowhere"); }));
  EXPECT_TRUE(fails_with("a.png:1: not valid JSON", [&] { load_scene(dir / "a.png"); }));
  EXPECT_TRUE(fails_with("lists no \"frames\"", [&] { load_scene(dir.write("b.json", "[1]")); }));
  EXPECT_TRUE(fails_with("gone.png: missing", [&] { load(kFocal, {entry("gone.png")}); }));
}

TEST_F(SceneTest, CameraFilesAreKnownByContent) {
  for (const char* other : {"", "a.png", "nowhere"}) EXPECT_FALSE(describes_cameras(dir / other));
  EXPECT_FALSE(describes_cameras(dir.write("config.json", R"({"encoding": {}})")));
  EXPECT_FALSE(describes_cameras(dir.write("cut.json", R"({"frames": [)")));
  EXPECT_TRUE(describes_cameras(dir.write("poses.json", camera_file(kFocal, {entry("a")}))));
  EXPECT_EQ(names(open()), Names{"a.png"});
}

TEST_F(SceneTest, CamerasWithoutPhotosCanBeKept) {
  options.photos_optional = true;
  options.downscale = 2;
  const Scene scene = load(kFocal, {entry("", R"("w": 40, "h": 20,)"), entry("sizeless.png")});
  EXPECT_EQ(names(scene), Names{"unnamed_0"});
  EXPECT_EQ(summary(scene.frames.at(0)), "20x10 f 5 5 c 10 5");
  EXPECT_TRUE(scene.frames[0].photo.bytes.empty());
  EXPECT_TRUE(was_skipped(scene, "sizeless.png", "state its size"));
}

// Awkward input: train, val and test files; test cameras with another `aabb_scale`.
TEST_F(SceneTest, SplitFilesKeepTheirFramesApart) {
  add_photos({"b.png", "c.png"});
  dir.write("transforms_train.json", camera_file(R"("fl_x": 9, "aabb_scale": 8)", {entry("c")}));
  dir.write("transforms_val.json", camera_file(kFocal, {entry("b")}));
  dir.write("transforms_test.json", camera_file(R"("fl_x": 7, "aabb_scale": 2)", {entry("a")}));
  options.holdout = 8;
  const Scene scene = load(kFocal);
  EXPECT_EQ(names(scene), Names{"c.png"});
  EXPECT_EQ(names(scene, Split::kVal), Names{"b.png"});
  EXPECT_EQ(names(scene, Split::kTest), Names{"a.png"});
  EXPECT_EQ(scene.framing.extent, 8);
  EXPECT_TRUE(has_note(scene, "--holdout is not applied"));
  EXPECT_TRUE(has_note(scene, "transforms.json is not read"));
  EXPECT_EQ(names(load_scene(dir / "transforms_test.json")), Names{"a.png"});
}

TEST_F(SceneTest, TestPhotosThatAreTrainedOnAreNoted) {
  dir.write("transforms_test.json", camera_file(kFocal, {entry("a")}));
  EXPECT_TRUE(has_note(load(kFocal), "also trained on"));
}

TEST_F(SceneTest, SplitListsAreHonoured) {
  add_photos({"b.png", "c.png", "d.png"});
  const Scene scene = load(R"("fl_x": 9, "train_filenames": ["./b.png"],
                              "val_filenames": ["a.png", "c.png"], "test_filenames": ["a.png"])",
                           {entry("a.png"), entry("b.png"), entry("c.png"), entry("d.png")});
  EXPECT_EQ(names(scene), Names{"b.png"});
  EXPECT_EQ(names(scene, Split::kVal), Names{"c.png"});
  EXPECT_EQ(names(scene, Split::kTest), Names{"a.png"});
  EXPECT_TRUE(was_skipped(scene, "d.png", "split lists"));
}

TEST_F(SceneTest, HoldoutCountsUsableFramesInNaturalOrder) {
  add_photos({"r_2.png", "r_9.png", "r_10.png"});
  options.holdout = 3;
  const Scene scene =
      load(kFocal, {entry("r_10"), entry("r_1"), entry("r_9"), entry("r_2"), entry("a")});
  EXPECT_EQ(names(scene), (Names{"r_2.png", "r_9.png"}));
  EXPECT_EQ(names(scene, Split::kTest), (Names{"a.png", "r_10.png"}));
  EXPECT_TRUE(fails_with("leaves no frame", [&] { load(kFocal); }));
}

TEST_F(SceneTest, StatedFramingIsHonoured) {
  const Framing stated =
      load(R"("fl_x": 9, "scale": 2, "offset": [1,2,3], "up": [0,-3,0])").framing;
  EXPECT_EQ(stated.to_model({1, 1, 1}), (Vec3d{4, 5, 3}));
  EXPECT_EQ(stated.up, (Vec3d{0, -1, 0}));
  const Framing boxed = load(R"("fl_x": 9, "scale": 2, "aabb": [[0,0,0],[4,2,1]])").framing;
  EXPECT_EQ(boxed.to_model({4, 1, 0.5}), (Vec3d{0.5, 0.5, 1}));
}

TEST_F(SceneTest, WhatIsIgnoredIsNoted) {
  EXPECT_EQ(load(R"("fl_x": 9, "rolling_shutter": [0,0,0], "envmap": "")").notes, Names{});
  dir.write("rays_a.dat", "");
  const Scene scene = load(R"("fl_x": 9, "rolling_shutter": [0,0,1], "envmap": "sky.exr")",
                           {entry("a.png", R"("driver_parameters": {"LightX": 1},)")});
  for (const char* text : {"rolling_shutter", "envmap", "driver_parameters", "rays file"}) {
    EXPECT_TRUE(has_note(scene, text)) << text;
  }
}

TEST_F(SceneTest, ProgressCountsUpAndCanCancel) {
  std::vector<double> seen;
  options.progress = [&](std::string_view stage, double share) {
    seen.push_back(share * 32);
    if (seen.size() == 3) throw Error(fmt::format("cancelled {}", stage));
  };
  EXPECT_TRUE(fails_with("cancelled reading", [&] { load(kFocal, std::vector(32, entry("a"))); }));
  EXPECT_EQ(seen, (std::vector<double>{1, 2, 3}));
}

TEST(NaturalOrder, ComparesNumbersByValueAndWordsByCode) {
  const Names sorted{"",     "2",   "10", "99999999999999999999999", "B", "a", "a0",
                     "a02b", "a10", "a-1"};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = 0; j < sorted.size(); ++j) {
      EXPECT_EQ(natural_less(sorted[i], sorted[j]), i < j) << sorted[i] << " " << sorted[j];
    }
  }
}

Scene load_shared(const char* name) {
  return load_scene(shared_dir() / "scenes" / name, {.holdout = 8, .progress = {}});
}

TEST(SharedScenes, Lego) {
  SKIP_WITHOUT_SHARED();
  const Scene scene = load_shared("lego");
  EXPECT_EQ(names(scene).size(), 100U);
  EXPECT_EQ(names(scene, Split::kTest).size(), 13U);
  EXPECT_EQ(summary(scene.frames[0]), "800x800 f 1111 1111 c 400 400");
  EXPECT_NEAR(scene.framing.scale, 0.33, 1e-3);
  EXPECT_LT(length(scene.framing.offset - Vec3d{0.5, 0.5, 0.5}), 1e-4);
  EXPECT_EQ(scene.framing.extent, 1);
  EXPECT_EQ(scene.framing.up, (Vec3d{0, 0, 1}));
}

TEST(SharedScenes, Fox) {
  SKIP_WITHOUT_SHARED();
  const Scene scene = load_shared("fox");
  EXPECT_EQ(scene.frames.size(), 50U);
  EXPECT_EQ(scene.skipped.size(), 17U);
  EXPECT_EQ(names(scene, Split::kTest).size(), 7U);
  EXPECT_EQ(summary(scene.frames[0]), "1080x1920 f 1376 1374 c 554.6 965.3");
  EXPECT_EQ(scene.framing.extent, 4);
  EXPECT_EQ(scene.notes, Names{});
}

TEST(SharedScenes, Garden) {
  SKIP_WITHOUT_SHARED();
  const Scene scene = load_shared("garden");
  EXPECT_EQ(scene.frames.size(), 185U);
  EXPECT_EQ(names(scene, Split::kTest).at(1), "images/frame_00009.jpg");
  EXPECT_EQ(scene.frames[0].camera.intrinsics.lens.model, LensModel::kOpenCv);
  EXPECT_EQ(scene.framing.extent, 32);
  EXPECT_EQ(scene.points.size(), 27046U);
  EXPECT_EQ(scene.subject_distance, 0);
  EXPECT_EQ(scene.notes, Names{});
}

TEST(SharedScenes, CanHasTheSamePosesAsColmapAndAsLlff) {
  SKIP_WITHOUT_SHARED();
  const Scene colmap = load_shared("can");
  const Scene llff = load_shared("can/poses_bounds.npy");
  EXPECT_TRUE(has_note(colmap, "took the cameras from sparse; to use poses_bounds.npy"));
  ASSERT_EQ(colmap.frames.size(), 71U);
  ASSERT_EQ(names(colmap), names(llff));
  for (std::size_t i = 0; i < colmap.frames.size(); ++i) {
    EXPECT_LT(pose_difference(colmap.frames[i].camera.pose, llff.frames[i].camera.pose), 1e-9);
  }
  EXPECT_NEAR(colmap.framing.scale, llff.framing.scale, 1e-9);
}

TEST(SharedScenes, Fern) {
  SKIP_WITHOUT_SHARED();
  const Scene scene = load_shared("fern");
  EXPECT_EQ(scene.frames.size(), 20U);
  EXPECT_EQ(summary(scene.frames[0]), "504x378 f 407.6 407.6 c 252 189");
}

TEST(SharedScenes, Door) {
  SKIP_WITHOUT_SHARED();
  const Scene scene = load_shared("door");
  EXPECT_EQ(scene.frames.size(), 29U);
  EXPECT_EQ(summary(scene.frames[0]), "1440x1920 f 1404 1404 c 724.6 963.8");
  EXPECT_EQ(scene.frames[0].depth.depths.size(), 192U * 256);
  EXPECT_EQ(scene.notes, Names{});
}

}  // namespace
}  // namespace hashlight::testing
