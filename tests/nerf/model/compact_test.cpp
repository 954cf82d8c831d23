// Compact snapshots: their size, where their error goes, and what they refuse.
#include "nerf/snapshot/compact.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "nerf/snapshot/formats.h"
#include "scene/framing.h"
#include "support/errors.h"

namespace hashlight {
namespace {

/// A model of random weights, with a level of two chunks. Entries take turns to matter much, little
/// and not at all.
Model random_model(int features) {
  Model model;
  ModelInfo& info = model.info;
  info.config.grid = {
      .levels = 2, .features = features, .log2_table_size = 17, .finest_resolution = 64};
  info.config.marching.occupancy_resolution = 32;
  info.framing = instant_ngp_framing(0.33, {0.5, 0.5, 0.5}, 2);
  info.home_view = {{8, 6, 10, 10, 4, 3, {}}, {{}, {0, 0, 4}}};
  info.step = 10;
  model.optimizer.emplace().steps = info.step;
  Random random(1, 0);
  for (std::size_t i = 0; i < NetworkLayout(info.config, 2).size; ++i) {
    model.weights.push_back(random.uniform() - random.uniform());
    model.optimizer->second_moments.push_back(std::array{1e-4F, 1e-7F, 0.0F}[i / features % 3]);
  }
  for (int i = 0; i < 2 * 32 * 32 * 32; ++i) {
    model.occupancy.push_back(i % 97 == 0 ? kUnseen : i % 5 * 0.004F * (i / 64 % 2 * 30 + 1));
  }
  return model;
}

Model through_compact(const Model& model) {
  return decode_hlight(encode_compact_hlight(model)).model;
}

/// The root mean square error of the grid's values whose second moment is `moment`.
double error_of(const Model& model, const Model& read, float moment) {
  double sum = 0, count = 0;
  for (std::size_t i = NetworkLayout(model.info.config, 2).grid_offset; i < read.weights.size();
       ++i) {
    if (model.optimizer->second_moments[i] != moment) continue;
    sum += square(model.weights[i] - read.weights[i]);
    ++count;
  }
  return std::sqrt(sum / count);
}

TEST(CompactSnapshot, TakesTheBitsThatTheConfigAllows) {
  for (const auto& [features, bits] : {std::pair{2, 4.0F}, {4, 2.0F}}) {
    Model model = random_model(features);
    model.info.config.training.compact_bits = bits;
    const NetworkLayout layout(model.info.config, 2);
    std::vector<std::uint8_t> bytes;
    append_compact_grid(model, layout, bytes);
    EXPECT_NEAR(8.0 * bytes.size() / layout.grid_size(), bits, 0.15 * bits);
  }
}

TEST(CompactSnapshot, SpendsThemOnTheEntriesThatMatter) {
  const Model model = random_model(4);
  const Model read = through_compact(model);
  EXPECT_LT(error_of(model, read, 1e-4F), 0.02);
  EXPECT_GT(error_of(model, read, 1e-7F), 2 * error_of(model, read, 1e-4F));
  EXPECT_NEAR(error_of(model, read, 0), std::sqrt(1.0 / 6), 0.01);  // They are dropped.
  const std::size_t matrices = NetworkLayout(model.info.config, 2).grid_offset;
  EXPECT_TRUE(std::ranges::equal(std::span(model.weights).first(matrices),
                                 std::span(read.weights).first(matrices)));
  EXPECT_FALSE(read.optimizer);
}

TEST(CompactSnapshot, DoesNotTrustTheMomentsOfAShortResumedRun) {
  Model model = random_model(4);
  model.info.step = 5000;
  EXPECT_LT(error_of(model, through_compact(model), 0), 0.1);
}

TEST(CompactSnapshot, KeepsEachCellsState) {
  const auto states = [](const Model& model) {
    const float threshold = occupancy_threshold_of(model);
    std::string text;
    for (const float cell : model.occupancy) text += cell < 0 ? '?' : cell > threshold ? '#' : '.';
    return text;
  };
  Model model = random_model(2);
  for (const float configured : {0.01F, 50.0F}) {
    model.info.config.marching.occupancy_threshold = configured;
    EXPECT_TRUE(states(through_compact(model)) == states(model));
  }
}

TEST(CompactSnapshot, ASnapshotHasTheLowestVersionThatDescribesIt) {
  Model model = random_model(2);
  model.optimizer.reset();
  EXPECT_EQ(encode_hlight(model, {})[6], 1);
  EXPECT_EQ(encode_compact_hlight(model)[6], 2);
  model.info.config.marching.sky = true;
  EXPECT_EQ(encode_hlight(model, {})[6], 3);
}

TEST(CompactSnapshot, AGridThatIsCutChangedOrOfAnotherShapeIsRefused) {
  const Model model = random_model(2);
  const NetworkLayout layout(model.info.config, 2);
  std::vector<std::uint8_t> bytes;
  const nlohmann::json entry = append_compact_grid(model, layout, bytes);
  const auto is_refused = [&](std::span<const std::uint8_t> given, const NetworkLayout& shape) {
    return testing::fails_with("damaged",
                               [&] { read_compact_grid(JsonNode(entry), given, shape); });
  };
  EXPECT_TRUE(is_refused(bytes, NetworkLayout(random_model(4).info.config, 2)));
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    const std::size_t at = Random(seed, 0).below(bytes.size());
    EXPECT_TRUE(is_refused(std::span(bytes).first(at), layout));
    std::vector<std::uint8_t> changed = bytes;
    changed[at] ^= 0xff;
    EXPECT_TRUE(is_refused(changed, layout));
  }
}

}  // namespace
}  // namespace hashlight
