#include "nerf/snapshot/snapshot.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/file.h"
#include "math/floats.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "scene/framing.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;
using Bytes = std::vector<std::uint8_t>;
using Edit = std::function<void(Json&)>;
using testing::fails_with;

Config tiny_config() {
  Config config;
  config.grid.levels = 3;
  config.grid.log2_table_size = 8;
  config.grid.base_resolution = 4;
  return config;
}

std::vector<float> random_values(std::size_t count, std::uint32_t seed) {
  Random random(seed, 0);
  std::vector<float> values(count);
  for (float& value : values) value = random.uniform();
  return values;
}

class SnapshotFile : public ::testing::Test {
 protected:
  Model load(const Bytes& bytes) const {
    return load_snapshot(dir.write("model", std::string(bytes.begin(), bytes.end())));
  }
  ::testing::AssertionResult is_refused(const Bytes& bytes, std::string_view text = "") const {
    return fails_with(text, [&] { load(bytes); });
  }

  /// Expects every seeded truncation and changed bit to be refused, but for the `unchecked` bytes
  /// at the start.
  void expect_damage_is_refused(const Bytes& intact, std::uint32_t unchecked = 0) const {
    const auto size = static_cast<std::uint32_t>(intact.size());
    for (std::uint32_t seed = 0; seed < 120; ++seed) {
      Random random(seed, 0);
      const std::uint32_t anywhere = seed < 40 ? seed : random.below(size);
      const std::uint32_t at = seed < 110 ? anywhere : size + 109 - seed;
      EXPECT_TRUE(is_refused({intact.begin(), intact.begin() + at}, "model: ")) << "cut at " << at;
      Bytes changed = intact;
      changed[at] ^= 1 << random.below(8);
      EXPECT_TRUE(at < unchecked || is_refused(changed, "model: ")) << "changed at " << at;
    }
  }

  testing::ScratchDir dir;
};

TEST(Floats, TakeTheNarrowestTypeThatIsExact) {
  const std::pair<std::vector<float>, FloatType> cases[] = {
      {{-0.0F, 65504, 0x1p-24F, 1 + 0x1p-10F}, FloatType::kF16},
      {{1, 0x1p-25F, 0x1.02p100F, 0x1p-130F}, FloatType::kBf16},
      {{1 + 0x1p-10F, 0x1p-25F}, FloatType::kF32},
      {{1, 0.1F}, FloatType::kF32}};
  for (const auto& [values, type] : cases) {
    Bytes bytes;
    EXPECT_EQ(append_narrowest(values, bytes), type);
    EXPECT_EQ(bytes.size(), values.size() * size_of(type));
    std::vector<float> read;
    append_widened(bytes, type, read);
    EXPECT_EQ(read, values);
  }
}

class Hlight : public SnapshotFile {
 protected:
  Hlight() {
    ModelInfo& info = model.info;
    info.config = tiny_config();
    info.config.extra_inputs = 2;
    info.config.marching.occupancy_resolution = 32;
    info.framing = instant_ngp_framing(1 / 3.0, {-1e6 / 7, 0.1, 0.2}, 2);
    info.framing.up = {0, 0.6, 0.8};
    info.home_view = {{64, 48, 50.1F, 50.2F, 31.9F, 24.3F, {LensModel::kOpenCv, 1, 2, 3, 4, 5}},
                      {info.framing.rotation, {3e6 / 7, 1, 2}}};
    info.hdr = true;
    info.extra = {0.1F, -2};
    info.step = 5'000'000'000;
    info.corrections["a/b.jpg"].value[PhotoTerms::kExtra + 1] = 0.3F;
    const std::size_t size = NetworkLayout(info.config, 2).size;
    model.weights = random_values(size, 1);
    model.occupancy = random_values(OccupancyShape::of(32, 2).cells(), 2);
    model.optimizer = {77, random_values(size, 3), random_values(size, 4), random_values(size, 5)};
  }

  Bytes saved() const {
    save_snapshot(dir / "saved", model);
    return read_file(dir / "saved");
  }

  /// The saved file with another header, and sizes and a checksum to match.
  Bytes with_header(const Edit& edit) const {
    Bytes bytes = saved();
    std::int64_t offset = 0;
    std::memcpy(&offset, &bytes[8], sizeof offset);
    Json header = Json::parse(bytes.begin() + offset, bytes.end() - 4);
    edit(header);
    const std::string text = header.dump() + "CRC.";
    bytes.resize(offset);
    bytes.insert(bytes.end(), text.begin(), text.end());
    const std::uint64_t size = bytes.size();
    std::memcpy(&bytes[16], &size, sizeof size);
    const std::uint32_t checksum = crc32_z(0, bytes.data(), size - 4);
    std::memcpy(&bytes[size - 4], &checksum, sizeof checksum);
    return bytes;
  }

  Model model;
};

TEST_F(Hlight, LoadsExactlyWhatWasSaved) {
  const Model loaded = load(saved());
  EXPECT_EQ(loaded.weights, model.weights);
  EXPECT_EQ(loaded.occupancy, model.occupancy);
  ASSERT_TRUE(loaded.optimizer);
  EXPECT_EQ(loaded.optimizer->steps, 77);
  EXPECT_EQ(loaded.optimizer->weights, model.optimizer->weights);
  EXPECT_EQ(loaded.optimizer->first_moments, model.optimizer->first_moments);
  EXPECT_EQ(loaded.optimizer->second_moments, model.optimizer->second_moments);

  const ModelInfo& info = loaded.info;
  ModelInfo& original = model.info;
  original.config.grid.per_level_scale = NetworkLayout(original.config, 2).per_level_scale;
  EXPECT_EQ(config_to_json(info.config), config_to_json(original.config));
  EXPECT_EQ(info.framing.to_model({1, 2, 3}), original.framing.to_model({1, 2, 3}));
  EXPECT_EQ(info.framing.up, original.framing.up);
  EXPECT_EQ(info.home_view.pose.position, original.home_view.pose.position);
  EXPECT_EQ(info.home_view.pose.rotation.y, original.home_view.pose.rotation.y);
  EXPECT_EQ(project(info.home_view.intrinsics, {0.1F, 0.2F, -1}).x,
            project(original.home_view.intrinsics, {0.1F, 0.2F, -1}).x);
  EXPECT_TRUE(info.hdr);
  EXPECT_EQ(info.extra, original.extra);
  EXPECT_EQ(info.step, original.step);
  EXPECT_EQ(info.corrections.at("a/b.jpg").value[PhotoTerms::kExtra + 1], 0.3F);

  const Bytes first = saved();
  model = loaded;
  EXPECT_EQ(saved(), first);
}

TEST_F(Hlight, AnUntrainedModelHasNoOccupancyAndNoOptimizer) {
  model.occupancy.clear();
  model.optimizer.reset();
  const Model loaded = load(saved());
  EXPECT_TRUE(loaded.occupancy.empty());
  EXPECT_FALSE(loaded.optimizer);
}

TEST_F(Hlight, AHalfPrecisionGridTakesHalfTheRoomBesideFullMatrices) {
  const std::size_t full_size = saved().size();
  const NetworkLayout layout(model.info.config, 2);
  for (float& w : std::span(model.weights).last(layout.grid_size())) w = std::round(w * 1024);
  EXPECT_NEAR(full_size - saved().size(), 2 * layout.grid_size(), 16);
  EXPECT_EQ(load(saved()).weights, model.weights);
}

TEST_F(Hlight, KeysAndArraysOfOtherReleasesAreIgnored) {
  const Bytes bytes = with_header([](Json& header) {
    header["fog_box"] = {1, 2};
    header["config"]["training"]["renamed"] = 1;
    header["config"]["training"].erase("batch_size");
    header["arrays"]["exposures"] = {{"type", "u8"}, {"offset", 24}, {"count", 1}};
  });
  EXPECT_EQ(load(bytes).weights, model.weights);
}

TEST_F(Hlight, ANewerVersionIsRefusedByName) {
  Bytes bytes = saved();
  bytes[6] = 4;
  EXPECT_TRUE(is_refused(bytes, "format version 4"));
}

TEST_F(Hlight, DamageIsRefused) { expect_damage_is_refused(saved()); }

TEST_F(Hlight, AHeaderThatLiesIsRefused) {
  const std::tuple<const char*, Json, const char*> cases[] = {
      {"/config/encoding/log2_hashmap_size", 26, "weights/grid.count"},
      {"/config/encoding/per_level_scale", 1e6, "encoding"},
      {"/config/marching/occupancy_resolution", 256, "occupancy.count"},
      {"/arrays/occupancy/offset", 1e14, "outside the file"},
      {"/arrays/first_moments~1grid", nullptr, "first_moments/grid"},
      {"/arrays/weights~1grid/type", "f16", "invalid weights"},
      {"/framing/extent", 3, "framing.extent"},
      {"/framing/scale", 0, "framing.scale"},
      {"/framing/rotation/0/0", 2, "framing"},
      {"/home_view/width", 1 << 30, "home_view.width"},
      {"/home_view/position/0", 1e14, "home view"},
      {"/extra", Json::array({1}), "extra inputs"},
      {"/step", -1, "step"},
      {"/hdr", Json::parse(std::string(99, '[') + std::string(99, ']')), "nested too deeply"}};
  for (const auto& lie : cases) {
    const auto edit = [&](Json& header) {
      header[Json::json_pointer(std::get<0>(lie))] = std::get<1>(lie);
    };
    EXPECT_TRUE(is_refused(with_header(edit), std::get<2>(lie)));
  }
}

TEST_F(Hlight, ADivergedModelDoesNotReplaceAGoodFile) {
  const Bytes good = saved();
  model.weights.back() = NAN;
  EXPECT_TRUE(fails_with("invalid weights", [&] { saved(); }));
  EXPECT_EQ(read_file(dir / "saved"), good);
}

TEST_F(SnapshotFile, ForeignFilesAreRefused) {
  for (const std::string text : {"", "{}", "\x89PNG\r\n", "xyz", "\x1f\x8b...", "HLIGH"}) {
    EXPECT_TRUE(is_refused({text.begin(), text.end()}, "not a snapshot"));
  }
  EXPECT_TRUE(is_refused(Json::to_msgpack({{"snapshot", {{"mode", "sdf"}}}}), "holds no NeRF"));
  EXPECT_TRUE(fails_with("cannot read it", [&] { load_snapshot(dir / "absent"); }));
}

class InstantNgp : public SnapshotFile {
 protected:
  static constexpr int kZlib = MAX_WBITS, kGzip = MAX_WBITS + 16;

  InstantNgp() {
    // The camera of a dataset's identity pose at (1, 2, 3).
    snapshot = Json::parse(R"({
        "version": 1, "mode": "nerf", "training_step": 9, "density_grid_size": 128,
        "camera": {"matrix": [[1, 0, 0, 0.5], [0, 1, 0, 0.5], [0, 0, 1, 0.83]],
                   "relative_focal_length": [2, 2]},
        "nerf": {"aabb_scale": 2, "dataset": {
            "scale": 0.33, "offset": [0.5, 0.5, 0.5], "up": [0, 1, 0], "from_mitsuba": false,
            "xforms": [{"start": [[0, -1, 0, 1.16], [0, 0, -1, 1.49], [1, 0, 0, 0.83]]}],
            "metadata": [{"resolution": [40, 20], "focal_length": [30, 31],
                          "principal_point": [0.5, 0.25],
                          "lens": {"k1": 0.5, "k2": 0, "p1": 0, "p2": 0.25}}]}}})");
    snapshot["density_grid_binary"] = Json::binary({});
    set_weights(random_values(NetworkLayout(tiny_config(), 2).size, 1));
  }

  void set_weights(const std::vector<float>& values) {
    weights = values;
    Bytes bytes;
    snapshot["params_type"] = size_of(append_narrowest(values, bytes)) == 2 ? "__half" : "float";
    snapshot["params_binary"] = Json::binary(bytes);
  }

  Bytes packed() const { return Json::to_msgpack(document); }

  static Bytes compressed(Bytes bytes, int wrapper) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, wrapper, 8, Z_DEFAULT_STRATEGY);
    Bytes result(deflateBound(&stream, bytes.size()));
    stream.next_in = bytes.data();
    stream.avail_in = bytes.size();
    stream.next_out = result.data();
    stream.avail_out = result.size();
    deflate(&stream, Z_FINISH);
    result.resize(stream.total_out);
    deflateEnd(&stream);
    return result;
  }

  Json document = config_to_json(tiny_config());
  Json& snapshot = document["snapshot"];
  std::vector<float> weights;
};

TEST_F(InstantNgp, LoadsBareOrCompressed) {
  for (const Bytes& bytes : {packed(), compressed(packed(), kGzip), compressed(packed(), kZlib)}) {
    const Model model = load(bytes);
    EXPECT_EQ(model.weights, weights);
    EXPECT_TRUE(model.occupancy.empty());
    EXPECT_EQ(model.info.step, 9);
  }
}

TEST_F(InstantNgp, TheHomeViewIsTheFirstPhotosInTheDatasetsFrame) {
  const ModelInfo info = load(packed()).info;
  const auto& [intrinsics, pose, motion] = info.home_view;
  EXPECT_LT(length(pose.position - Vec3d{1, 2, 3}), 1e-9);
  EXPECT_EQ((pose.rotation * Vec3d{1, 2, 3}), (Vec3d{1, 2, 3}));
  EXPECT_EQ(info.framing.up, (Vec3d{0, 0, 1}));
  EXPECT_EQ(intrinsics.fy, 31);
  EXPECT_EQ(intrinsics.cy, 5);
  EXPECT_EQ(intrinsics.lens.p2, 0.25F);
}

TEST_F(InstantNgp, WithoutADatasetTheHomeViewIsTheWindows) {
  snapshot["nerf"].erase("dataset");
  const Camera home = load(packed()).info.home_view;
  EXPECT_LT(length(home.pose.position - Vec3d{1, 0, 0}), 1e-9);
  EXPECT_EQ(home.intrinsics.fy, 2 * home.intrinsics.height);
}

TEST_F(InstantNgp, AShortLastMatrixIsPaddedWithZeros) {
  const NetworkLayout layout(tiny_config(), 2);
  set_weights(std::vector<float>(layout.size - 512, 0.5F));
  std::vector<float> expected(layout.size, 0.5F);
  std::fill_n(&expected[layout.grid_offset - 512], 512, 0);
  EXPECT_EQ(load(packed()).weights, expected);
}

TEST_F(InstantNgp, ExtraInputsAreTheFirstPhotosCode) {
  snapshot["nerf"]["dataset"].update({{"n_extra_learnable_dims", 2}, {"is_hdr", true}});
  snapshot["nerf"]["extra_dims_opt"][0]["variable"] = {0.5, -1};
  EXPECT_TRUE(is_refused(packed(), "params_binary"));
  weights.resize(weights.size() + std::size_t{16} * 64);
  set_weights(weights);
  const ModelInfo info = load(packed()).info;
  EXPECT_EQ(info.extra, (std::vector<float>{0.5F, -1}));
  EXPECT_TRUE(info.hdr);
}

TEST_F(InstantNgp, OccupancyLeavesMortonOrder) {
  const auto shape = OccupancyShape::of(128, 2);
  std::vector<float> stored(shape.cells());
  stored[0b001'100'011] = 2;
  stored[shape.cascade_cells() + (0b010 << 18)] = INFINITY;
  stored.back() = -3;
  Bytes bytes;
  append_narrowest(stored, bytes);
  snapshot["density_grid_binary"] = Json::binary(bytes);

  const std::vector<float> occupancy = load(packed()).occupancy;
  EXPECT_EQ(occupancy.at(shape.index({0, {0b101, 0b001, 0b010}})), 2);
  EXPECT_EQ(occupancy.at(shape.index({1, {0, 64, 0}})), 65504);
  EXPECT_EQ(occupancy.back(), kUnseen);
  snapshot["density_grid_binary"].get_binary().pop_back();
  EXPECT_TRUE(is_refused(packed(), "density_grid_binary"));
}

TEST_F(InstantNgp, OnlyTheArchitectureMustBeSupported) {
  document["optimizer"]["otype"] = "Shampoo";
  EXPECT_EQ(load(packed()).weights, weights);
  document["encoding"]["otype"] = "Frequency";
  EXPECT_TRUE(is_refused(packed(), "encoding.otype"));
}

TEST_F(InstantNgp, DamageIsRefused) {
  constexpr std::uint32_t kGzipHeader = 10;
  expect_damage_is_refused(compressed(packed(), kGzip), kGzipHeader);
}

TEST_F(InstantNgp, AnyValueInAnyPlaceGivesAModelOrAnError) {
  const Json intact = document;
  const Json places = intact.flatten();
  int refused = 0;
  for (const auto& place : places.items()) {
    for (const Json& value : {Json(), Json(-1), Json(1e300), Json(NAN), Json("a"), Json{1}}) {
      document = intact;
      document[Json::json_pointer(place.key())] = value;
      try {
        EXPECT_EQ(load(packed()).weights.size(), weights.size()) << place.key();
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(InstantNgp, ClaimsOfHugeSizeAreRefused) {
  const auto map_of = [](Bytes value, std::size_t repeats = 0, std::uint8_t filler = 0) {
    value.insert(value.begin(), {0x81, 0xa1, 'k'});
    value.resize(value.size() + repeats, filler);
    return value;
  };
  const Bytes huge_array{0xdd, 0xff, 0xff, 0xff, 0xff};
  const Bytes huge_blob{0xc6, 0xff, 0xff, 0xff, 0xff};
  EXPECT_TRUE(is_refused(map_of(huge_array), "stops making sense"));
  EXPECT_TRUE(is_refused(map_of(huge_blob), "stops making sense"));
  EXPECT_TRUE(is_refused(map_of({}, 1 << 20, 0x91), "nested too deeply"));
  EXPECT_TRUE(is_refused(map_of(huge_array, 5 << 20), "too many values"));
  EXPECT_TRUE(is_refused(compressed(map_of(huge_blob, 80 << 20), kGzip), "implausible size"));
}

TEST_F(InstantNgp, RealSnapshotsLoadAndSurviveConversion) {
  SKIP_WITHOUT_SHARED();
  const auto folder = testing::shared_dir() / "reference";
  EXPECT_EQ(load_snapshot(folder / "lego/model.ingp").weights.size(), 485376U);
  const Model fox = load_snapshot(folder / "fox/model.ingp");
  EXPECT_EQ(fox.weights.size(), 967200U);
  EXPECT_EQ(fox.info.framing.extent, 4);
  EXPECT_EQ(fox.info.home_view.intrinsics.lens.model, LensModel::kOpenCv);

  save_snapshot(dir / "fox.hlight", fox);
  const Model converted = load_snapshot(dir / "fox.hlight");
  EXPECT_EQ(converted.weights, fox.weights);
  EXPECT_EQ(converted.occupancy, fox.occupancy);
}

}  // namespace
}  // namespace hashlight
