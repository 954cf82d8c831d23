// Snapshots. Checksums, compression and long arrays would stop nearly every mutation, so an input
// that starts with a brace is only a description, and the target builds the file around it:
//
// - With a "snapshot" key it is instant-ngp's document, with a size in place of each binary value.
// - Otherwise it is the header of a .hlight file.
//
// The second part is repeated to fill the arrays, and a third asks for compression. Any other input
// is the file itself.
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "fuzz/target.h"
#include "hashlight/testbed.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/document.h"
#include "nerf/snapshot/formats.h"
#include "scene/framing.h"
#include "scene/scene_fixture.h"

namespace hashlight::fuzz {
namespace {

using Json = nlohmann::json;
using Buffer = std::vector<std::uint8_t>;

constexpr const char* kBinaryKeys[] = {"params_binary", "density_grid_binary"};
constexpr std::size_t kArrayBytes = 1 << 18;
constexpr std::size_t kSmallGridCells = 32 * 32 * 32;

std::string text_of(const Buffer& bytes) { return {bytes.begin(), bytes.end()}; }

std::string repeated(std::string_view pattern, std::size_t size) {
  std::string bytes(pattern.empty() ? "\x11\x30" : pattern);  // Small and positive in any type.
  while (bytes.size() < size) bytes += bytes;
  bytes.resize(size);
  return bytes;
}

std::string hlight_around(std::string_view header, std::string_view filling) {
  const std::uint64_t offset = kHlightPreambleSize + kArrayBytes;
  std::string file =
      "HLIGHT" + testing::packed(std::uint16_t{1}, offset, offset + header.size() + 4);
  file.append(repeated(filling, kArrayBytes)).append(header);
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size());
  return file + testing::packed(static_cast<std::uint32_t>(sum));
}

std::string header_of(const std::string& hlight) {
  const std::size_t start = hlight.rfind(R"({"arrays")");
  return hlight.substr(start, hlight.size() - 4 - start);
}

Buffer msgpack_around(Json document, std::string_view filling) {
  Json& snapshot = document["snapshot"];
  for (const char* key : kBinaryKeys) {
    if (!snapshot.contains(key) || !snapshot[key].is_number_unsigned()) continue;
    const std::string bytes =
        repeated(filling, std::min(snapshot[key].get<std::size_t>(), kArrayBytes));
    snapshot[key] = Json::binary(Buffer(bytes.begin(), bytes.end()));
  }
  return Json::to_msgpack(document);
}

Json description_of(const Buffer& msgpack) {
  Json document = Json::from_msgpack(msgpack);
  Json& snapshot = document["snapshot"];
  for (const char* key : kBinaryKeys) snapshot[key] = snapshot[key].get_binary().size();
  return document;
}

std::string snapshot_file(std::string_view input) {
  if (!input.starts_with('{')) return std::string(input);
  const auto parts = parts_of(input);
  Json document;
  accepts([&] { document = parse_json_document(Buffer(parts[0].begin(), parts[0].end())); });
  if (!document.contains("snapshot")) return hlight_around(parts[0], parts[1]);
  const Buffer msgpack = msgpack_around(std::move(document), parts[1]);
  return text_of(parts[2].empty() ? msgpack : gzipped(msgpack));
}

Model tiny_model(LensModel lens) {
  Model model;
  ModelInfo& info = model.info;
  info.config.grid = {.levels = 2, .log2_table_size = 4, .base_resolution = 2};
  info.config.density = info.config.color = {32, 1};
  info.config.marching = {.step_scale = 32, .occupancy_resolution = 32};
  info.framing = instant_ngp_framing(0.33, {0.5, 0.5, 0.5}, 1);
  info.home_view = {{8, 6, 10, 10, 4, 3, {.model = lens, .k1 = 0.1F}}, {{}, {0, 0, 4}}};
  info.crop = CropBox{};
  model.weights.assign(NetworkLayout(info.config, 1).size, 0.125F);
  return model;
}

class SnapshotsTarget : public Target {
 public:
  std::vector<std::string> seeds() const override {
    Model model = tiny_model(LensModel::kPinhole);
    const Buffer msgpack = encode_instant_ngp(model);
    std::vector<std::string> seeds{
        text_of(msgpack), text_of(gzipped(msgpack)), text_of(encode_hlight(model, {})),
        description_of(msgpack).dump() + kNextPart + "\x22\xb0" + kNextPart + "gzip",
        header_of(content_of(testing::source_dir() / "tests/nerf/data/demo-v1.hlight"))};
    for (const LensModel lens : {LensModel::kOpenCv, LensModel::kFisheye, LensModel::kFTheta,
                                 LensModel::kPanorama, LensModel::kOrthographic}) {
      seeds.push_back(description_of(encode_instant_ngp(tiny_model(lens))).dump());
      seeds.push_back(header_of(text_of(encode_hlight(tiny_model(lens), {}))));
    }

    model.occupancy.assign(kSmallGridCells, 1);
    seeds.push_back(header_of(text_of(encode_hlight(model, {}))));
    const std::string compact = text_of(encode_compact_hlight(model));
    seeds.push_back(compact);
    seeds.push_back(header_of(compact) + kNextPart + compact.substr(kHlightPreambleSize));
    model.occupancy.clear();
    model.info.config.extra_inputs = 1;
    model.info.extra = {0.5F};
    model.info.corrections["a.png"].value[0] = 0.25F;
    model.weights.assign(NetworkLayout(model.info.config, 1).size, 0.1F);
    model.optimizer = {7, model.weights, model.weights, model.weights};
    seeds.push_back(header_of(text_of(encode_hlight(model, {.steps = 7, .seconds = 1.5}))));
    return seeds;
  }

  bool run(std::string_view input) const override {
    const auto file = dir.write("model", snapshot_file(input));
    return accepts([&] {
      const Model model = load_snapshot(file);
      require(!has_diverged(model), "a model's numbers are finite");
      require(is_finite(model.info.home_view.pose), "the home view is finite");
      // What loads must be safe to march through. Larger grids take too long to set up.
      if (model.occupancy.size() != kSmallGridCells) return;
      Testbed testbed({.backend = BackendChoice::kCpu, .snapshot = file});
      Camera camera = testbed.home_view();
      camera.intrinsics.width = camera.intrinsics.height = 4;
      testbed.render(camera);
    });
  }
};

}  // namespace

std::unique_ptr<Target> snapshots_target() { return std::make_unique<SnapshotsTarget>(); }

}  // namespace hashlight::fuzz
