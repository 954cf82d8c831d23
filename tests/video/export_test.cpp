// Models that go through instant-ngp's format, judged by their pictures.
#include <nlohmann/json.hpp>

#include "camera/lens.h"
#include "hashlight/evaluation.h"
#include "hashlight/files.h"
#include "math/rotation.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/document.h"
#include "nerf/snapshot/snapshot.h"
#include "scene/framing.h"
#include "support/errors.h"
#include "video/demo_model.h"

namespace hashlight::testing {
namespace {

Testbed opened(const std::filesystem::path& snapshot) {
  return Testbed({.backend = BackendChoice::kCpu, .snapshot = snapshot});
}

TEST(IngpExport, OurModelAndItsCropBoxRenderTheSame) {
  const ScratchDir dir;
  const auto ours = rough_demo_model(100);
  const Camera& view = ours->home_view();
  const Picture whole = ours->render(view);
  ours->set_crop(CropBox{{0.3, 0, -0.2}, {1, 3, 1.5}, turn_about(normalize(Vec3d{1, 0, 2}), 0.5)});
  const Picture cropped = ours->render(view);
  ASSERT_GT(difference(cropped, whole), 0.03);

  ours->save_snapshot(dir / "a.hlight");
  EXPECT_EQ(difference(opened(dir / "a.hlight").render(view), cropped), 0);
  ours->save_snapshot(dir / "a.ingp");
  // The file has no place for the CPU preset's step and cut-off.
  const RenderOptions as_trained{.min_transmittance = 0.01F, .step_scale = 4};
  EXPECT_LT(difference(opened(dir / "a.ingp").render(view, as_trained), cropped), 0.002);
}

TEST(IngpExport, TheReferenceSnapshotsSurvive) {
  SKIP_WITHOUT_SHARED();
  const ScratchDir dir;
  for (const auto& [name, copy] : {std::pair{"lego", "a.ingp"}, {"fox", "a.msgpack"}}) {
    const auto original = shared_dir() / "reference" / name / "model.ingp";
    const Model model = load_snapshot(original);
    save_snapshot(dir / copy, model);
    EXPECT_EQ(load_snapshot(dir / copy).weights, model.weights);
    const Camera view = pinhole_view(model.info.home_view, 32, 32);
    EXPECT_LT(difference(opened(dir / copy).render(view), opened(original).render(view)), 1e-5);

    // Whatever we write, instant-ngp has written too, and as the same kind of value.
    const nlohmann::json theirs = read_msgpack_document(original)["snapshot"].flatten();
    const nlohmann::json ours = read_msgpack_document(dir / copy)["snapshot"].flatten();
    for (const auto& item : ours.items()) {
      if (item.key().find("hashlight") != std::string::npos) continue;
      ASSERT_TRUE(theirs.contains(item.key())) << item.key();
      EXPECT_STREQ(theirs[item.key()].type_name(), item.value().type_name()) << item.key();
    }
  }
}

class IngpFile : public ::testing::Test {
 protected:
  IngpFile() {
    model.info.config.grid = {.levels = 3, .log2_table_size = 8, .finest_resolution = 77};
    model.info.framing = instant_ngp_framing(0.25, {1, 2, 3}, 1);
    model.info.home_view = {{40, 20, 30, 31, 21, 9}, {{}, {1, 2, 3}}};
  }

  Model exported() {
    model.weights = initial_weights({model.info.config, model.info.framing.extent}, 1);
    save_snapshot(dir / "a.msgpack", model);
    return load_snapshot(dir / "a.msgpack");
  }

  ScratchDir dir;
  Model model;
};

TEST_F(IngpFile, ATurnedFramingAndEachLensComeBack) {
  model.info.framing.rotation = turn_about({0, 0.6, 0.8}, 1);
  for (const Intrinsics& camera : std::vector<Intrinsics>{
           {40, 20, 30, 31, 21, 9, {}},
           {40, 20, 30, 31, 21, 9, {LensModel::kOpenCv, 0.1F, 0.02F, 0, 0.01F, -0.01F}},
           {40, 20, 30, 31, 21, 9, {LensModel::kFisheye, 0.1F, 0.02F, 0.1F, 0, 0, 0.1F}},
           {40, 20, 30, 31, 21, 9, {LensModel::kFTheta, 0.9F, 0.1F}},
           {40, 20, 20 / kPi, 20 / kPi, 20, 10, {LensModel::kPanorama}},
           {40, 20, 20 / kPi, 10, 20, 10, {LensModel::kEqualArea}},
           {40, 20, 30, 31, 21, 9, {LensModel::kOrthographic}}}) {
    model.info.home_view.intrinsics = camera;
    const ModelInfo info = exported().info;
    const Intrinsics& loaded = info.home_view.intrinsics;
    EXPECT_EQ(loaded.lens.model, camera.lens.model);
    EXPECT_LT(length(unproject(loaded, {3, 4}) - unproject(camera, {3, 4})), 1e-5);
    EXPECT_LT(length(ray_start(loaded, {3, 4}) - ray_start(camera, {3, 4})), 1e-5);
    EXPECT_LT(length(info.home_view.pose.position - Vec3d{1, 2, 3}), 1e-9);
    EXPECT_FALSE(info.crop);
  }
}

TEST_F(IngpFile, OccupiedCellsStayOccupiedAtAnyResolutionAndThreshold) {
  model.info.config.marching.occupancy_threshold = 0;
  for (const int side : {64, 256}) {
    model.info.config.marching.occupancy_resolution = side;
    const auto shape = OccupancyShape::of(side, 1);
    model.occupancy.assign(shape.cells(), 0);
    model.occupancy[shape.index({0, {side / 2, side / 4, 0}})] = 1e-9F;
    const std::vector<float> grid = exported().occupancy;
    EXPECT_GT(grid.at(OccupancyShape::of(128, 1).index({0, {64, 32, 0}})), 0.01);
    EXPECT_EQ(std::ranges::count_if(grid, [](float cell) { return cell > 0; }), side == 64 ? 8 : 1);
  }
}

TEST_F(IngpFile, EveryPresetHasAFormButContractionAndExtraInputsHaveNone) {
  for (const char* preset : {"gpu", "cpu", "base", "fast", "quality"}) {
    check_snapshot_form("a.ingp", load_config(preset, {{"encoding.contraction=0"}}));
  }
  EXPECT_TRUE(
      fails_with("cannot contract", [] { check_snapshot_form("a.ingp", load_config("gpu")); }));
  model.info.config.extra_inputs = 1;
  model.info.extra = {0};
  EXPECT_TRUE(fails_with("a.msgpack: instant-ngp keeps", [&] { exported(); }));
  EXPECT_FALSE(std::filesystem::exists(dir / "a.msgpack"));
}

}  // namespace
}  // namespace hashlight::testing
