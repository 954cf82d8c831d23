#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "math/random.h"
#include "nerf/model/config_file.h"
#include "nerf/model/config_keys.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;
using testing::fails_with;
using testing::ScratchDir;

/// Loads a file that has `blocks` and inherits the rest from `base`.
Config child_of_base(std::string_view blocks) {
  const ScratchDir dir;
  return load_config(dir.write("child.json", fmt::format(R"({{"parent": "base", {}}})", blocks)));
}

Config base_with(const std::vector<std::string>& overrides) {
  return load_config("base", overrides);
}

TEST(Config, BaseIsInstantNgpsDefaultNetwork) {
  const Config config = load_config("base");
  EXPECT_EQ(NetworkLayout(config, 1).size, 10240U + 11681792U);
  EXPECT_EQ(config.loss, LossType::kHuber);
  EXPECT_EQ(config.optimizer.average_decay, 0.95F);
  EXPECT_FALSE(config.optimizer.step_decay);
}

TEST(Config, EveryPresetEqualsItsFileAndFitsTheLargestScene) {
  for (const auto& file : std::filesystem::directory_iterator(testing::source_dir() / "configs")) {
    const Config preset = load_config(file.path().stem());
    EXPECT_EQ(config_to_json(preset), config_to_json(load_config(file.path())));
    EXPECT_GT(NetworkLayout(preset, 128).size, 0U);
  }
}

TEST(Config, ParentsAreRelativeToTheirChildAndMergeAsPatches) {
  const ScratchDir dir;
  dir.write("a/grand.json", R"({"parent": "base", "encoding": {"per_level_scale": 2}})");
  dir.write("a/parent.json", R"({"parent": "grand.json", "network": {"n_neurons": 128}})");
  const Config config = load_config(dir.write("b/child.json", R"({
      "parent": "../a/parent.json",  // A comment.
      "network": {"otype": "cutlassmlp", "n_hidden_layers": 3},
      "loss": null})"));
  EXPECT_EQ(config.grid.per_level_scale, 2);
  EXPECT_EQ(config.density.width, 128);
  EXPECT_EQ(config.density.hidden_layers, 3);
  EXPECT_EQ(config.loss, LossType::kL2);
}

TEST(Config, APresetAnswersToItsFileNameUnlessThatFileExists) {
  const ScratchDir dir;
  const auto child = dir.write("child.json", R"({"parent": "base.json"})");
  EXPECT_EQ(load_config(child).grid.log2_table_size, load_config("base").grid.log2_table_size);
  dir.write("base.json", R"({"parent": "base", "encoding": {"log2_hashmap_size": 12}})");
  EXPECT_EQ(load_config(child).grid.log2_table_size, 12);
}

TEST(Config, MissingAndCircularParentsAreRefused) {
  const ScratchDir dir;
  dir.write("a.json", R"({"parent": "b.json"})");
  EXPECT_TRUE(fails_with("the presets are base, ", [] { load_config("bass"); }));
  EXPECT_TRUE(fails_with("a.json: parent: ", [&] { load_config(dir / "a.json"); }));
  dir.write("b.json", R"({"parent": "./a.json"})");
  EXPECT_TRUE(fails_with("its own ancestor", [&] { load_config(dir / "a.json"); }));
  dir.write("b.json", R"({"parent": "configs\new.json"})");
  EXPECT_TRUE(fails_with("parent: holds a control", [&] { load_config(dir / "a.json"); }));
  dir.write("b.json", "[1]");
  EXPECT_TRUE(fails_with("b.json: is a list", [&] { load_config(dir / "a.json"); }));
}

TEST(Config, AbsentGridKeysTakeInstantNgpsDefaults) {
  const GridConfig grid = child_of_base(R"("encoding": null)").grid;
  EXPECT_EQ(grid.levels, 16);
  EXPECT_EQ(grid.features, 2);
  EXPECT_EQ(grid.log2_table_size, 19);
  EXPECT_EQ(grid.base_resolution, 32);
  EXPECT_EQ(child_of_base(R"("encoding": {"base_resolution": null})").grid.base_resolution, 64);
  EXPECT_EQ(child_of_base(R"("encoding": {"n_features": 48})").grid.levels, 12);
}

TEST(Config, AStrongContractionKeepsAPerLevelScaleThatASnapshotCanHold) {
  EXPECT_EQ(NetworkLayout(base_with({"encoding.contraction=0.001"}), 1).per_level_scale, 1);
}

TEST(Config, DenseGridsHaveTwoSpellings) {
  EXPECT_TRUE(child_of_base(R"("encoding": {"otype": "DenseGrid"})").grid.dense);
  EXPECT_TRUE(child_of_base(R"("encoding": {"otype": "Grid", "type": "Dense"})").grid.dense);
  EXPECT_FALSE(child_of_base(R"("encoding": {"otype": "Grid"})").grid.dense);
}

TEST(Config, ReadsInstantNgpsOptimizerChainAndUnusedBlocks) {
  const OptimizerConfig optimizer = child_of_base(R"(
      "envmap": {"loss": {"otype": "RelativeL2"}}, "distortion_map": {"resolution": [32, 32]},
      "optimizer": {"nested": {"otype": "ExponentialDecay", "decay_start": 500, "decay_end": 900,
                               "nested": {"otype": "Adam", "learning_rate": 0.02}}})")
                                        .optimizer;
  EXPECT_EQ(optimizer.learning_rate, 0.02F);
  ASSERT_TRUE(optimizer.step_decay);
  EXPECT_EQ(optimizer.step_decay->start, 500);
  EXPECT_EQ(optimizer.step_decay->interval, 10000);
  EXPECT_EQ(optimizer.step_decay->end, 900);
  EXPECT_EQ(child_of_base(R"("optimizer": {"otype": "Adam"})").optimizer.average_decay, 0);
}

TEST(Config, WhatIsUnsupportedIsRefusedByKey) {
  const std::pair<const char*, const char*> cases[] = {
      {"encoding.otype", R"("encoding": {"otype": "Frequency"})"},
      {"encoding.type", R"("encoding": {"otype": "Grid", "type": "Tiled"})"},
      {"encoding.interpolation", R"("encoding": {"interpolation": "Smoothstep"})"},
      {"encoding.hash", R"("encoding": {"hash": "Prime"})"},
      {"encoding.n_features_per_level", R"("encoding": {"n_features_per_level": 8})"},
      {"encoding.n_features", R"("encoding": {"n_features": 30})"},
      {"encoding.n_levels", R"("encoding": {"n_levels": 17})"},
      {"encoding.n_levels", R"("encoding": {"n_levels": 2.5})"},
      {"encoding.finest_resolution", R"("encoding": {"finest_resolution": 8})"},
      {"encoding", R"("encoding": "HashGrid")"},
      {"network", R"("network": null)"},
      {"network.n_neurons", R"("network": {"n_neurons": 96})"},
      {"network.n_neurons", R"("network": {"n_neurons": null})"},
      {"network.n_output_dims", R"("network": {"n_output_dims": 8})"},
      {"rgb_network.n_hidden_layers", R"("rgb_network": {"n_hidden_layers": 0})"},
      {"rgb_network.activation", R"("rgb_network": {"activation": "Sine"})"},
      {"rgb_network.n_extra_inputs", R"("rgb_network": {"n_extra_inputs": 17})"},
      {"dir_encoding.degree", R"("dir_encoding": {"otype": "SphericalHarmonics", "degree": 3})"},
      {"dir_encoding.nested[0].otype", R"("dir_encoding": {"nested": [{"otype": "OneBlob"}]})"},
      {"loss.otype", R"("loss": {"otype": "Cross\nEntropy"})"},
      {"optimizer.nested.otype", R"("optimizer": {"nested": {"otype": "Shampoo"}})"},
      {"optimizer.learning_rate", R"("optimizer": {"learning_rate": 0.1})"},
      {"optimizer.nested.nested", R"("optimizer": {"nested": {"nested": {"beta1": 0.5}}})"},
      {"marching.occupancy_resolution", R"("marching": {"occupancy_resolution": 100})"},
      {"training.batchsize", R"("training": {"batchsize": 4096})"},
      {"trainig", R"("trainig": {})"},
  };
  for (const auto& refused : cases) {
    EXPECT_TRUE(fails_with(fmt::format("child.json: {}: ", refused.first),
                           [&] { child_of_base(refused.second); }));
  }
}

TEST(Config, OverridesReachTheirFields) {
  const Config config =
      base_with({"encoding.n_levels=32", "encoding.n_features_per_level=2", "loss.otype=L1",
                 "encoding.per_level_scale=1.25", "training.batch_size=4096", "optimizer.beta1=0.5",
                 "optimizer.decay_end=7", "optimizer.learning_rate=2e-2", "optimizer.decay=0.9"});
  EXPECT_EQ(config.grid.levels, 32);
  EXPECT_EQ(config.grid.per_level_scale, 1.25F);
  EXPECT_EQ(config.loss, LossType::kL1);
  EXPECT_EQ(config.training.batch_size, 4096);
  EXPECT_EQ(config.optimizer.beta1, 0.5F);
  EXPECT_EQ(config.optimizer.learning_rate, 0.02F);
  EXPECT_EQ(config.optimizer.average_decay, 0.9F);
  EXPECT_EQ(config.optimizer.step_decay.value().end, 7);
}

TEST(Config, MistypedOverridesAreRefused) {
  for (const std::string text : {"batch_size=4096", "training.batch_size", "train.batch_size=4096",
                                 "encoding.levels=4", "optimizer.rate=1", "loss.otype=[1]"}) {
    EXPECT_TRUE(fails_with("override " + text + ": ", [&] { base_with({text}); }));
  }
  EXPECT_TRUE(fails_with("training.batch_size: is 1, but must be a whole number from 256",
                         [] { base_with({"training.batch_size=1"}); }));
}

/// Stands for any member in an initialiser.
struct Anything {
  template <typename T>
  operator T() const;
};

template <typename Block, typename... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { Block{Members{}..., Anything{}}; }) {
    return member_count<Block, Members..., Anything>();
  }
  return sizeof...(Members);
}

TEST(Config, EveryFieldOfOurOwnBlocksHasAKey) {
  EXPECT_EQ(std::size(kMarchingKeys), member_count<MarchingConfig>());
  EXPECT_EQ(std::size(kTrainingKeys), member_count<TrainingConfig>());
}

template <typename Block>
void randomize(const auto& keys, Block& block, Random& random) {
  for (const ConfigKey<Block>& key : keys) {
    const auto [min, max, powers] = key.range;
    const double value = powers ? max : min + (max - min) * (0.1 + 0.8 * random.uniform());
    std::visit([&](auto member) { block.*member = value; }, key.member);
  }
}

template <typename Block>
void expect_equal(const auto& keys, const Block& a, const Block& b) {
  for (const ConfigKey<Block>& key : keys) {
    EXPECT_TRUE(std::visit([&](auto member) { return a.*member == b.*member; }, key.member))
        << key.name;
  }
}

TEST(Config, RandomValuesSurviveBeingWrittenAsText) {
  for (std::uint32_t seed = 0; seed < 50; ++seed) {
    Random random(seed, 0);
    Config config;
    config.loss = static_cast<LossType>(seed % 7);
    config.grid = {.dense = seed % 2 == 0, .per_level_scale = 1 + random.uniform()};
    randomize(kAdamKeys, config.optimizer, random);
    randomize(kStepDecayKeys, config.optimizer.step_decay.emplace(), random);
    randomize(kMarchingKeys, config.marching, random);
    randomize(kTrainingKeys, config.training, random);

    const Config read = config_from_json(Json::parse(config_to_json(config).dump()), "text");
    EXPECT_EQ(read.loss, config.loss);
    EXPECT_EQ(read.grid.dense, config.grid.dense);
    expect_equal(kGridKeys, read.grid, config.grid);
    expect_equal(kAdamKeys, read.optimizer, config.optimizer);
    expect_equal(kStepDecayKeys, read.optimizer.step_decay.value(), *config.optimizer.step_decay);
    expect_equal(kMarchingKeys, read.marching, config.marching);
    expect_equal(kTrainingKeys, read.training, config.training);
  }
}

}  // namespace
}  // namespace hashlight
