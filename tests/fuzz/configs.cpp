// Configs. The parts: the file, a parent.json beside it, and the values of --set, one a line.
#include <nlohmann/json.hpp>
#include <sstream>

#include "fuzz/target.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"

namespace hashlight::fuzz {
namespace {

class ConfigsTarget : public Target {
 public:
  std::vector<std::string> seeds() const override {
    const std::string overrides =
        "encoding.n_levels=4\nencoding.per_level_scale=1.5\nencoding.otype=DenseGrid\n"
        "optimizer.decay_start=100\noptimizer.learning_rate=1e-3\nloss.otype=\"L1\"\n"
        "training.refine_poses=true";
    std::vector<std::string> seeds{
        config_to_json(load_config("base", lines_of(overrides))).dump(),
        R"({"parent": "parent.json", "encoding": {"n_features": 16, "type": "Hash"}})" + kNextPart +
            R"({"parent": "cpu.json", "loss": null})"};
    for (const auto& preset :
         std::filesystem::directory_iterator(testing::source_dir() / "configs")) {
      seeds.push_back(content_of(preset));
      seeds.push_back(seeds.back() + kNextPart + kNextPart + overrides);
    }
    return seeds;
  }

  bool run(std::string_view input) const override {
    const auto parts = parts_of(input);
    const auto file = dir.write("config.json", parts[0]);
    if (json_may_leave_folder(file) || json_may_leave_folder(dir.write("parent.json", parts[1]))) {
      return false;
    }
    return accepts([&] {
      const Config config = load_config(file.string(), lines_of(parts[2]));
      // Snapshots rely on this.
      const nlohmann::json written = config_to_json(config);
      nlohmann::json again;
      accepts([&] { again = config_to_json(config_from_json(written, "config")); });
      require(again == written, "a config that is written reads back the same");
      for (const int extent : {1, 128}) {
        require(NetworkLayout(config, extent).grid_size() <= 1U << 30, "the table is limited");
      }
    });
  }

 private:
  static std::vector<std::string> lines_of(std::string_view text) {
    std::istringstream stream{std::string(text)};
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
  }
};

}  // namespace

std::unique_ptr<Target> configs_target() { return std::make_unique<ConfigsTarget>(); }

}  // namespace hashlight::fuzz
