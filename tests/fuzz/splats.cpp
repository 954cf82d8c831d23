// Splat files of all formats, and the splats in a snapshot. What opens is also drawn.
#include <sstream>

#include "fuzz/target.h"
#include "hashlight/splat_model.h"
#include "splats/formats/compression.h"
#include "splats/random_splats.h"

namespace hashlight::fuzz {
namespace {

/// SPZ's streams are fuzzed unzipped as well, or the checksum would stop nearly every change.
const std::string kZipFirst = "zip:";
const std::string kStored = "stored:";

class SplatsTarget : public Target {
 public:
  std::vector<std::string> seeds() const override {
    SplatModel model(testing::random_splats(3, 1, 0.3F, 1), {.backend = BackendChoice::kCpu});
    std::vector<std::string> files;
    for (const char* name : {"a.ply", "a.splat", "a.glb", "a.spz"}) {
      model.save(dir / name);
      files.push_back(content_of(dir / name));
    }
    const std::vector<std::uint8_t> stream(files.back().begin(), files.back().end());
    const std::vector<std::uint8_t> bytes = splats::read_gzip(stream, 1 << 20).bytes;
    files.push_back(kZipFirst + std::string(bytes.begin(), bytes.end()));
    files.push_back(testing::compressed_ply());
    files.push_back(R"(<meta name="generator" content="Hashlight">)" + model.embed().elements);
    for (const bool compact : {false, true}) {
      const std::vector<std::uint8_t> stored = model.to_bytes(compact);
      files.push_back(kStored + std::string(stored.begin(), stored.end()));
    }
    return files;
  }

  bool run(std::string_view input) const override {
    std::ostringstream content;
    if (input.starts_with(kZipFirst)) {
      input.remove_prefix(kZipFirst.size());
      splats::write_gzip(std::vector<std::uint8_t>(input.begin(), input.end()), "", content);
    } else {
      content << input;
    }
    return accepts([&] {
      const SplatSetup setup{.backend = BackendChoice::kCpu};
      SplatModel model =
          input.starts_with(kStored)
              ? SplatModel(std::vector<std::uint8_t>(input.begin() + kStored.size(), input.end()),
                           setup)
              : SplatModel(dir.write("input.splat", content.str()), setup);
      require(is_finite(model.home_view().pose), "the home view is finite");
      for (const auto& [rgb, alpha] : model.render(testing::camera_on_cube(20, 12)).pixels) {
        require(std::isfinite(rgb.x + rgb.y + rgb.z + alpha), "pictures are finite");
      }
    });
  }
};

}  // namespace

std::unique_ptr<Target> splats_target() { return std::make_unique<SplatsTarget>(); }

}  // namespace hashlight::fuzz
