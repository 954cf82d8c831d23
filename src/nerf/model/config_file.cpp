#include "nerf/model/config_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "core/names.h"
#include "nerf/model/backend_network.h"
#include "nerf/model/config_keys.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct Preset {
  std::string_view name, text;
};
constexpr Preset kPresets[] = {
#include "presets.inc"
};

// instant-ngp's own configs have the last two, for features that are off unless a user asks.
constexpr std::string_view kBlocks[] = {"encoding", "network",       "dir_encoding", "rgb_network",
                                        "loss",     "optimizer",     "marching",     "training",
                                        "envmap",   "distortion_map"};
/// In `LossType`'s order.
constexpr std::string_view kLosses[] = {"L2",    "L1",    "Huber",     "MAPE",
                                        "SMAPE", "LogL1", "RelativeL2"};

// Keys from the tables.

void read_value(const JsonNode& node, Range /*range*/, bool& value) { value = node.boolean(); }
void read_value(const JsonNode& node, Range range, std::integral auto& value) {
  value = node.integer(range);
}
void read_value(const JsonNode& node, Range range, auto& value) {
  value = static_cast<float>(node.number(range));
}

/// Leaves the fields of absent keys as they are.
template <typename Block>
void read_keys(const JsonNode& node, const auto& keys, Block& block) {
  for (const ConfigKey<Block>& key : keys) {
    if (const JsonNode value = node[key.name]) {
      std::visit([&](auto member) { read_value(value, key.range, block.*member); }, key.member);
    }
  }
}

Json written(std::integral auto value) { return value; }
/// 0.95 for 0.95F, where widening would give 0.949999988079071.
Json written(float value) {
  const std::string text = fmt::format("{}", value);
  double shortest = 0;
  std::from_chars(text.data(), text.data() + text.size(), shortest);
  return static_cast<float>(shortest) == value ? shortest : value;
}
Json written(std::optional<float> value) { return value ? written(*value) : Json(); }

/// `json` with the keys added.
template <typename Block>
Json write_keys(const auto& keys, const Block& block, Json json = Json::object()) {
  for (const ConfigKey<Block>& key : keys) {
    const Json value = std::visit([&](auto member) { return written(block.*member); }, key.member);
    if (!value.is_null()) json[std::string(key.name)] = value;
  }
  return json;
}

std::vector<std::string_view> names_of(const auto& table) {
  std::vector<std::string_view> names;
  for (const auto& entry : table) names.push_back(entry.name);
  return names;
}

bool contains(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

void refuse_others(const JsonNode& block, std::span<const std::string_view> names) {
  for (const std::string& key : block.keys()) {
    if (contains(names, key)) continue;
    block[key].refuse(fmt::format("no such key; there are {}", fmt::join(names, ", ")));
  }
}

// The blocks.

/// For a key of which one value is supported, which is also its default.
void expect(const JsonNode& node, std::string_view name) {
  if (node) node.choice({name});
}
void expect(const JsonNode& node, double number) {
  if (node) node.number({number, number});
}

bool is_dense(const JsonNode& encoding) {
  const JsonNode otype = encoding["otype"];
  const std::size_t kind = otype ? otype.choice({"HashGrid", "DenseGrid", "Grid"}) : 0;
  const JsonNode type = encoding["type"];
  return (type ? type.choice({"Hash", "Dense"}) : kind) == 1;
}

GridConfig read_grid(const JsonNode& node) {
  GridConfig grid;
  grid.dense = is_dense(node);
  expect(node["interpolation"], "Linear");
  expect(node["hash"], "CoherentPrime");
  read_keys(node, kGridKeys, grid);
  if (!node["base_resolution"]) {
    grid.base_resolution = 1 << (node["log2_hashmap_size"] ? grid.log2_table_size : 15) / 3;
  }
  if (const JsonNode total = node["n_features"]) {
    const auto features = static_cast<int>(total.integer({2, kMaxGridFeatures}));
    if (features % grid.features != 0) total.refuse("must be a multiple of n_features_per_level");
    grid.levels = features / grid.features;
  }
  if (grid.levels * grid.features > kMaxGridFeatures) {
    node["n_levels"].refuse(fmt::format("must be at most {} with {} features a level",
                                        kMaxGridFeatures / grid.features, grid.features));
  }
  if (!grid.per_level_scale && grid.finest_resolution < grid.base_resolution) {
    node["finest_resolution"].refuse("must be at least base_resolution");
  }
  return grid;
}

MlpConfig read_mlp(const JsonNode& node) {
  if (!node) node.refuse(R"(is missing; add it, or inherit it with "parent": "base")");
  node["otype"].choice({"FullyFusedMLP", "CutlassMLP"});
  expect(node["activation"], "ReLU");
  expect(node["output_activation"], "None");
  for (const auto& key : kMlpKeys) node[key.name].integer(key.range);  // These have no default.
  MlpConfig mlp;
  read_keys(node, kMlpKeys, mlp);
  return mlp;
}

Json write_mlp(const MlpConfig& mlp) {
  return write_keys(
      kMlpKeys, mlp,
      {{"otype", "FullyFusedMLP"}, {"activation", "ReLU"}, {"output_activation", "None"}});
}

void check_direction_encoding(const JsonNode& node) {
  if (!node) return;
  const bool composite = node["otype"].choice({"SphericalHarmonics", "Composite"}) == 1;
  const JsonNode harmonics = composite ? node["nested"].at(0) : node;
  harmonics["otype"].choice({"SphericalHarmonics"});
  expect(harmonics["degree"], 4);
  expect(harmonics["n_dims_to_encode"], 3);
  for (std::size_t i = 1; composite && i < node["nested"].size(); ++i) {
    node["nested"].at(i)["otype"].choice({"Identity"});
  }
}

Json write_direction_encoding() {
  const Json harmonics{{"otype", "SphericalHarmonics"}, {"n_dims_to_encode", 3}, {"degree", 4}};
  return {{"otype", "Composite"}, {"nested", Json::array({harmonics, {{"otype", "Identity"}}})}};
}

void read_optimizer(const JsonNode& link, OptimizerConfig& optimizer) {
  enum : std::uint8_t { kAdam, kEma, kExponentialDecay };
  const std::size_t type = link["otype"].choice({"Adam", "Ema", "ExponentialDecay"});
  const JsonNode nested = link["nested"];
  if (type == kAdam) {
    // With an `otype` it is left over from a parent's chain. Without, it was meant for another.
    if (nested && !nested["otype"]) nested.refuse("Adam ends the chain; move these keys up");
    return read_keys(link, kAdamKeys, optimizer);
  }
  if (type == kEma) {
    optimizer.average_decay = 0.95F;
    read_keys(link, kEmaKeys, optimizer);
  } else {
    optimizer.step_decay = {.start = 20000, .interval = 10000, .base = 0.33F};
    read_keys(link, kStepDecayKeys, *optimizer.step_decay);
  }
  for (const auto& key : kAdamKeys) {
    if (type == kEma && link[key.name]) link[key.name].refuse("is Adam's; move it into `nested`");
  }
  read_optimizer(nested, optimizer);
}

Json write_optimizer(const OptimizerConfig& optimizer) {
  Json chain = write_keys(kAdamKeys, optimizer, {{"otype", "Adam"}});
  if (const auto& decay = optimizer.step_decay) {
    chain = write_keys(kStepDecayKeys, *decay, {{"otype", "ExponentialDecay"}, {"nested", chain}});
    if (decay->end == StepDecay{}.end) chain.erase("decay_end");
  }
  return write_keys(kEmaKeys, optimizer, {{"otype", "Ema"}, {"nested", chain}});
}

Config read_config(const JsonNode& root, UnknownKeys unknown) {
  if (unknown == UnknownKeys::kRefuse) {
    refuse_others(root, kBlocks);
    refuse_others(root["marching"], names_of(kMarchingKeys));
    refuse_others(root["training"], names_of(kTrainingKeys));
  }
  Config config;
  config.grid = read_grid(root["encoding"]);
  config.density = read_mlp(root["network"]);
  expect(root["network"]["n_output_dims"], kDensityOutputs);
  check_direction_encoding(root["dir_encoding"]);
  config.color = read_mlp(root["rgb_network"]);
  read_keys(root["rgb_network"], kExtraInputKeys, config);
  if (const JsonNode loss = root["loss"]["otype"]) {
    config.loss = static_cast<LossType>(loss.choice(kLosses));
  }
  if (root["optimizer"]) read_optimizer(root["optimizer"], config.optimizer);
  read_keys(root["marching"], kMarchingKeys, config.marching);
  read_keys(root["training"], kTrainingKeys, config.training);
  return config;
}

// Keys without an effect. instant-ngp has some that we lack, so they cannot be refused.

void warn_of_others(const JsonNode& block, const std::string& path,
                    std::vector<std::string_view> names,
                    std::initializer_list<std::string_view> more,
                    std::vector<std::string>& warnings) {
  names.insert(names.end(), more);
  for (const std::string& key : block.keys()) {
    if (contains(names, key) || !block[key]) continue;
    warnings.push_back(fmt::format("{}.{:.60} has no effect; check its spelling against {}", path,
                                   tidy_path(key), fmt::join(names, ", ")));
  }
}

/// A link may have any link's keys, since a child that changes its `otype` inherits the old ones.
void warn_of_optimizer_keys(const JsonNode& link, const std::string& path,
                            std::vector<std::string>& warnings) {
  std::vector<std::string_view> names = names_of(kAdamKeys);
  std::ranges::copy(names_of(kEmaKeys), std::back_inserter(names));
  std::ranges::copy(names_of(kStepDecayKeys), std::back_inserter(names));
  warn_of_others(link, path, names, {"otype", "nested"}, warnings);
  if (link["nested"]) warn_of_optimizer_keys(link["nested"], path + ".nested", warnings);
}

std::vector<std::string> ignored_keys(const JsonNode& root) {
  std::vector<std::string> warnings;
  const auto warn = [&](const char* block, std::vector<std::string_view> names,
                        std::initializer_list<std::string_view> more) {
    warn_of_others(root[block], block, std::move(names), more, warnings);
  };
  warn("encoding", names_of(kGridKeys), {"otype", "type", "n_features", "interpolation", "hash"});
  warn("network", names_of(kMlpKeys),
       {"otype", "activation", "output_activation", "n_output_dims"});
  warn("rgb_network", names_of(kMlpKeys),
       {"otype", "activation", "output_activation", kExtraInputKeys[0].name});
  warn("dir_encoding", {}, {"otype", "nested", "degree", "n_dims_to_encode"});
  warn_of_others(root["dir_encoding"]["nested"].at(0), "dir_encoding.nested[0]", {},
                 {"otype", "degree", "n_dims_to_encode"}, warnings);
  warn("loss", {}, {"otype"});
  warn_of_optimizer_keys(root["optimizer"], "optimizer", warnings);
  return warnings;
}

// Parents and overrides.

/// instant-ngp's commands and configs say "base.json" for its own copy. A `file` that exists wins.
const Preset* find_preset(std::string_view name, const fs::path& file) {
  constexpr std::string_view kExtension = ".json";
  std::error_code error;
  if (name.ends_with(kExtension) && !fs::exists(file, error)) name.remove_suffix(kExtension.size());
  const auto* preset = std::ranges::find(kPresets, name, &Preset::name);
  return preset == std::end(kPresets) ? nullptr : preset;
}

/// The preset called `name`, or else that file in `folder`, merged onto its parents. `children` are
/// the files that led here.
Json read_with_parents(const std::string& name, const fs::path& folder,
                       std::vector<fs::path> children) {
  const fs::path file = folder / name;
  Json json;
  if (const Preset* preset = find_preset(name, file)) {
    json = Json::parse(preset->text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } else {
    const std::string culprit = children.empty() ? "" : children.back().string() + ": parent: ";
    std::error_code error;
    if (!fs::exists(file, error)) {
      fail("{}{}: no such file or preset; the presets are {}", culprit, file.string(),
           fmt::join(names_of(kPresets), ", "));
    }
    const auto is_same = [&](const fs::path& child) { return fs::equivalent(child, file, error); };
    if (std::ranges::any_of(children, is_same)) {
      fail("{}{} is its own ancestor; remove a `parent`", culprit, file.string());
    }
    json = read_json(file, NonFinite::kRefused);  // Null would delete the key.
    children.push_back(file);
  }

  const std::string parent = with_source(file.string(), [&] {
    const JsonNode node = JsonNode(json)["parent"];
    if (!node) return std::string();
    if (std::ranges::any_of(node.text(), [](unsigned char c) { return c < ' '; })) {
      node.refuse("holds a control character; write / between folders");
    }
    return node.text();
  });
  if (json.is_object()) json.erase("parent");
  if (parent.empty()) return json;
  Json merged = read_with_parents(parent, file.parent_path(), std::move(children));
  merged.merge_patch(json);
  return merged;
}

/// The link of `write_optimizer`'s chain that has `key`. A missing step decay is added.
Json& optimizer_link(Json& ema, std::string_view key) {
  Json& second = ema["nested"];
  const bool has_decay = second.contains("nested");
  if (contains(names_of(kAdamKeys), key)) return has_decay ? second["nested"] : second;
  if (!contains(names_of(kStepDecayKeys), key)) return ema;
  if (!has_decay) second = {{"otype", "ExponentialDecay"}, {"nested", second}};
  return second;
}

/// Applies `block.key=value` to a result of `config_to_json`.
void apply_override(Json& json, const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::size_t dot = text.find('.');
  if (equals == std::string::npos || dot > equals) fail("write it as block.key=value");
  const std::string block = text.substr(0, dot);
  const std::string key = text.substr(dot + 1, equals - dot - 1);
  Json value = Json::parse(text.substr(equals + 1), nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded()) value = text.substr(equals + 1);  // A shell has eaten the quotes.
  if (value.is_structured()) fail("give one value, not a block or a list");

  if (!json.contains(block)) fail("there is no block `{}`; see docs/configs.md", block);
  Json& target = block == "optimizer" ? optimizer_link(json[block], key) : json[block];
  const bool optional = (block == "encoding" && contains(names_of(kGridKeys), key)) ||
                        (block == "optimizer" && contains(names_of(kStepDecayKeys), key));
  if (!optional && (!target.contains(key) || key == "nested")) {
    fail("`{}` has no key `{}`; see docs/configs.md", block, key);
  }
  target[key] = value;
}

/// Whoever sets one of these keys means it for every step, so what would vary it is switched off.
void switch_off_schedules(Json& training, std::span<const std::string> overrides) {
  constexpr std::pair<const char*, const char*> kScheduled[] = {
      {"training.batch_size=", "first_batch_size"}, {"training.refine_poses=", "pose_trial_steps"}};
  for (const std::string& text : overrides) {
    for (const auto& [setting, schedule] : kScheduled) {
      if (text.starts_with(setting)) training[schedule] = 0;
    }
  }
}

}  // namespace

Config load_config(const std::string& preset_or_file, std::span<const std::string> overrides) {
  return override_config(
      config_from_json(read_with_parents(preset_or_file, {}, {}), preset_or_file), overrides);
}

std::vector<std::string> config_warnings(const std::string& preset_or_file) {
  const Json json = read_with_parents(preset_or_file, {}, {});
  auto warnings = with_source(preset_or_file, [&] { return ignored_keys(JsonNode(json)); });
  for (std::string& warning : warnings) warning.insert(0, preset_or_file + ": ");
  return warnings;
}

Config override_config(const Config& config, std::span<const std::string> overrides) {
  if (overrides.empty()) return config;
  // Checked together, since a pair such as levels and features may only be valid as a pair.
  Json json = config_to_json(config);
  switch_off_schedules(json["training"], overrides);
  for (const std::string& text : overrides) {
    with_source("override " + text, [&] { apply_override(json, text); });
  }
  return config_from_json(json, "override");
}

Config config_from_json(const Json& json, const std::string& source, UnknownKeys unknown) {
  return with_source(source, [&] { return read_config(JsonNode(json), unknown); });
}

Json config_to_json(const Config& config) {
  const Json grid{{"otype", config.grid.dense ? "DenseGrid" : "HashGrid"}};
  return {{"encoding", write_keys(kGridKeys, config.grid, grid)},
          {"network", write_mlp(config.density)},
          {"dir_encoding", write_direction_encoding()},
          {"rgb_network", write_keys(kExtraInputKeys, config, write_mlp(config.color))},
          {"loss", {{"otype", kLosses[static_cast<int>(config.loss)]}}},
          {"optimizer", write_optimizer(config.optimizer)},
          {"marching", write_keys(kMarchingKeys, config.marching)},
          {"training", write_keys(kTrainingKeys, config.training)}};
}

std::string BackendNetwork::hyperparameters() const { return config_to_json(config_).dump(2); }

}  // namespace hashlight
