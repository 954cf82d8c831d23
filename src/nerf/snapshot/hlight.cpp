// A `.hlight` file is a preamble, raw arrays, a JSON header that describes the model and locates
// the arrays, and a CRC-32 of all that. The header follows the arrays because their types are only
// known once they are written.
#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "camera/lens_names.h"
#include "camera/world_frame.h"
#include "core/checksum.h"
#include "core/readers.h"
#include "math/floats.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/compact.h"
#include "nerf/snapshot/document.h"
#include "nerf/snapshot/formats.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;
using Bytes = std::span<const std::uint8_t>;

/// A file has the lowest version that describes it, so older releases read all that they can.
constexpr std::uint16_t kFullVersion = 1, kCompactVersion = 2, kSkyVersion = 3;

std::uint16_t full_version(const ModelInfo& info) {
  return info.config.marching.sky || !info.log_gains.samples.empty() ? kSkyVersion : kFullVersion;
}

struct Preamble {
  std::array<char, 6> magic{'H', 'L', 'I', 'G', 'H', 'T'};
  std::uint16_t version = kFullVersion;
  std::uint64_t header_offset = 0;
  std::uint64_t file_size = 0;
};
static_assert(sizeof(Preamble) == kHlightPreambleSize);

using Checksum = std::uint32_t;

constexpr std::string_view kFloatTypes[] = {"f16", "bf16", "f32"};  ///< In `FloatType`'s order.

template <typename T>
T load(Bytes bytes) {
  T value;
  std::copy_n(bytes.data(), sizeof value, reinterpret_cast<std::uint8_t*>(&value));
  return value;
}

// The model's description.

Json write_framing(const Framing& framing) {
  return {{"rotation", write_matrix(framing.rotation)},
          {"scale", framing.scale},
          {"offset", write_vector(framing.offset)},
          {"extent", framing.extent},
          {"up", write_vector(framing.up)}};
}

Framing read_framing(const JsonNode& node) {
  return {.rotation = read_matrix(node["rotation"]),
          .scale = node["scale"].number(kScales),
          .offset = read_vector(node["offset"]),
          .extent = read_int(node["extent"], kExtents),
          .up = read_vector(node["up"])};
}

Json write_camera(const Camera& camera) {
  const Intrinsics& in = camera.intrinsics;
  Json lens{{"model", kLensModels[static_cast<int>(in.lens.model)]}};
  for (const auto& [name, member] : coefficients_of(in.lens.model))
    lens[std::string(name)] = in.lens.*member;
  return {{"width", in.width},
          {"height", in.height},
          {"fx", in.fx},
          {"fy", in.fy},
          {"cx", in.cx},
          {"cy", in.cy},
          {"lens", lens},
          {"rotation", write_matrix(camera.pose.rotation)},
          {"position", write_vector(camera.pose.position)}};
}

Camera read_camera(const JsonNode& node) {
  Lens lens{.model = static_cast<LensModel>(node["lens"]["model"].choice(kLensModels))};
  for (const auto& [name, member] : coefficients_of(lens.model)) {
    if (const JsonNode value = node["lens"][name]) lens.*member = read_float(value);
  }
  return {{read_int(node["width"], kImageSides), read_int(node["height"], kImageSides),
           read_float(node["fx"], kFocalLengths), read_float(node["fy"], kFocalLengths),
           read_float(node["cx"]), read_float(node["cy"]), lens},
          {read_matrix(node["rotation"]), read_vector(node["position"])}};
}

Json write_crop(const std::optional<CropBox>& crop) {
  if (!crop) return nullptr;
  return {{"center", write_vector(crop->center)},
          {"size", write_vector(crop->size)},
          {"axes", write_matrix(crop->axes)}};
}

std::optional<CropBox> read_crop(const JsonNode& node) {
  if (!node) return std::nullopt;
  return CropBox{read_vector(node["center"]), read_vector(node["size"]), read_matrix(node["axes"])};
}

Json write_corrections(const ModelInfo& info) {
  Json list = Json::array();
  for (const auto& [image, terms] : info.corrections) {
    const std::span values(terms.value, PhotoTerms::kExtra + info.extra.size());
    list.push_back({{"image", image}, {"terms", std::vector(values.begin(), values.end())}});
    if (const auto given = info.given_cameras.find(image); given != info.given_cameras.end()) {
      const auto& [position, back, zoom, k1] = given->second;
      list.back()["given"] = {{"position", write_vector(position)},
                              {"back", write_vector(back)},
                              {"zoom", zoom},
                              {"k1", k1}};
    }
  }
  return list;
}

PhotoCorrections read_corrections(const JsonNode& list) {
  PhotoCorrections corrections;
  for (std::size_t photo = 0; photo < list.size(); ++photo) {
    const JsonNode values = list.at(photo)["terms"];
    if (values.size() > PhotoTerms::kCount) values.refuse("has too many values");
    PhotoTerms& terms = corrections[list.at(photo)["image"].text()];
    for (std::size_t i = 0; i < values.size(); ++i) terms.value[i] = read_float(values.at(i));
  }
  return corrections;
}

GivenCameras read_given_cameras(const JsonNode& corrections) {
  GivenCameras cameras;
  for (std::size_t photo = 0; photo < corrections.size(); ++photo) {
    if (const JsonNode given = corrections.at(photo)["given"]) {
      cameras[corrections.at(photo)["image"].text()] = {
          read_vector(given["position"]), read_vector(given["back"]), given["zoom"].number(),
          given["k1"].number()};
    }
  }
  return cameras;
}

Json write_record(const TrainingRecord& record) {
  Json photos = Json::array();
  for (const auto& [name, pose, content] : record.photos()) photos.push_back({name, pose, content});
  return {{"complete", record.is_complete()}, {"photos", photos}};
}

TrainingRecord read_record(const JsonNode& header) {
  const JsonNode node = header["trained_on"];
  const bool complete = node ? node["complete"].boolean() : header["step"].integer(kCounts) == 0;
  TrainingRecord record = complete ? TrainingRecord() : TrainingRecord::unknown();
  const JsonNode photos = node["photos"];
  for (std::size_t photo = 0; photo < photos.size(); ++photo) {
    const auto part = [&](int i) {
      return static_cast<Checksum>(photos.at(photo).at(i).integer({0, UINT32_MAX}));
    };
    record.add({part(0), part(1), part(2)});
  }
  return record;
}

Json write_view_field(const ViewField& field) {
  Json samples = Json::array();
  for (const auto& [position, forward, value] : field.samples) {
    samples.push_back({write_vector(position.as<double>()), write_vector(forward.as<double>()),
                       write_vector(value.as<double>())});
  }
  return {{"unit", field.unit}, {"reach", field.reach}, {"samples", samples}};
}

ViewField read_view_field(const JsonNode& node) {
  if (!node) return {};
  ViewField field{{}, read_float(node["unit"], {1e-9, 1e9}), read_float(node["reach"], {0, 1e3})};
  for (std::size_t sample = 0; sample < node["samples"].size(); ++sample) {
    const auto part = [&](int index, double limit) {
      const JsonNode values = node["samples"].at(sample).at(index);
      const auto at = [&](int axis) { return read_float(values.at(axis), {-limit, limit}); };
      return Vec3{at(0), at(1), at(2)};
    };
    field.samples.push_back({part(0, 1e15), part(1, 1e3), part(2, 50)});
  }
  return field;
}

Json write_info(const ModelInfo& info) {
  return {{"config", config_to_json(info.config)},
          {"framing", write_framing(info.framing)},
          {"home_view", write_camera(info.home_view)},
          {"crop", write_crop(info.crop)},
          {"hdr", info.hdr},
          {"extra", info.extra},
          {"step", info.step},
          {"corrections", write_corrections(info)},
          {"trained_on", write_record(info.trained_on)},
          {"log_gains", write_view_field(info.log_gains)},
          {"workspace", write_workspace(info.workspace)}};
}

ModelInfo read_info(const JsonNode& header) {
  std::vector<float> extra(header["extra"].size());
  for (std::size_t i = 0; i < extra.size(); ++i) extra[i] = read_float(header["extra"].at(i));
  return {.config = config_from_json(header["config"].json(), "config", UnknownKeys::kIgnore),
          .framing = read_framing(header["framing"]),
          .home_view = read_camera(header["home_view"]),
          .crop = read_crop(header["crop"]),
          .hdr = header["hdr"].boolean(),
          .extra = extra,
          .step = header["step"].integer(kCounts),
          .corrections = read_corrections(header["corrections"]),
          .given_cameras = read_given_cameras(header["corrections"]),
          .trained_on = read_record(header),
          .log_gains = read_view_field(header["log_gains"]),
          .workspace = read_workspace(header["workspace"])};
}

// The arrays. Matrices and grid are stored apart, since a backend may hold them in different types.

struct ArrayWriter {
  std::vector<std::uint8_t>& bytes;
  Json& table;
  const NetworkLayout& layout;

  void append(const std::string& name, std::span<const float> values) const {
    const std::size_t offset = bytes.size();
    const FloatType type = append_narrowest(values, bytes);
    table[name] = {{"type", kFloatTypes[static_cast<int>(type)]},
                   {"offset", offset},
                   {"count", values.size()}};
  }

  void append_splats(Bytes splats) const {
    if (splats.empty()) return;
    table["splats"] = {{"type", "u8"}, {"offset", bytes.size()}, {"count", splats.size()}};
    bytes.insert(bytes.end(), splats.begin(), splats.end());
  }

  void append_per_weight(const std::string& name, std::span<const float> values) const {
    append(name + "/matrices", values.first(layout.grid_offset));
    append(name + "/grid", values.subspan(layout.grid_offset));
  }
};

struct ArrayReader {
  Bytes bytes;
  JsonNode table;
  const NetworkLayout& layout;

  void append(const std::string& name, std::size_t count, std::vector<float>& values) const {
    const JsonNode entry = table[name];
    const auto type = static_cast<FloatType>(entry["type"].choice(kFloatTypes));
    entry["count"].integer({static_cast<double>(count), static_cast<double>(count)});
    const auto offset = static_cast<std::size_t>(entry["offset"].integer(kCounts));
    const std::size_t size = count * size_of(type);
    if (offset + size > bytes.size()) entry.refuse("lies outside the file; save it again");
    append_widened(bytes.subspan(offset, size), type, values);
  }

  std::vector<float> per_weight(const std::string& name) const {
    std::vector<float> values;
    append(name + "/matrices", layout.grid_offset, values);
    append(name + "/grid", layout.grid_size(), values);
    return values;
  }

  std::vector<float> weights() const {
    if (!is_compact_array(table["weights/grid"])) return per_weight("weights");
    std::vector<float> matrices;
    append("weights/matrices", layout.grid_offset, matrices);
    std::vector<float> values = read_compact_grid(table["weights/grid"], bytes, layout);
    std::ranges::copy(matrices, values.begin());
    return values;
  }

  std::vector<float> occupancy(OccupancyShape shape) const {
    const JsonNode entry = table["occupancy"];
    if (entry && is_compact_array(entry)) return read_compact_occupancy(entry, bytes, shape);
    std::vector<float> values;
    if (entry) append("occupancy", shape.cells(), values);
    return values;
  }
};

Json header_for(ModelInfo info, const NetworkLayout& layout) {
  info.config.grid.per_level_scale = layout.per_level_scale;
  Json header = write_info(info);
  read_info(JsonNode(header));  // What would not load must not replace a file that does.
  return header;
}

/// Completes a file whose `bytes` hold room for the preamble, and then the arrays.
void seal(std::uint16_t version, const Json& header, std::vector<std::uint8_t>& bytes) {
  const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  const Preamble preamble{.version = version,
                          .header_offset = bytes.size(),
                          .file_size = bytes.size() + text.size() + sizeof(Checksum)};
  std::memcpy(bytes.data(), &preamble, sizeof preamble);
  bytes.insert(bytes.end(), text.begin(), text.end());
  const Checksum sum = checksum_of(bytes);
  for (int shift = 0; shift < 32; shift += 8) bytes.push_back(sum >> shift & 0xff);
}

}  // namespace

bool is_hlight(Bytes start) {
  const auto magic = Preamble{}.magic;
  return start.size() >= magic.size() && std::equal(magic.begin(), magic.end(), start.begin());
}

bool is_compact_hlight(Bytes start) {
  return is_hlight(start) && start.size() >= sizeof(Preamble) &&
         load<Preamble>(start).version == kCompactVersion;
}

void check_hlight_preamble(Bytes start, std::uint64_t file_size) {
  if (start.size() < sizeof(Preamble)) fail("is cut short; copy or save it again");
  const auto preamble = load<Preamble>(start);
  if (preamble.version > kSkyVersion) {
    fail("has format version {}, but this Hashlight reads up to {}; install a newer one",
         preamble.version, kSkyVersion);
  }
  if (preamble.file_size != file_size) {
    fail("has {} bytes, but should have {}; copy or save it again", file_size, preamble.file_size);
  }
}

Snapshot decode_hlight(Bytes bytes) {
  check_hlight_preamble(bytes, bytes.size());
  const Bytes content = bytes.first(bytes.size() - sizeof(Checksum));
  const std::uint64_t header_offset = load<Preamble>(bytes).header_offset;
  if (checksum_of(content) != load<Checksum>(bytes.last(sizeof(Checksum))) ||
      header_offset > content.size()) {
    fail("is damaged, as its checksum shows; copy or save it again");
  }
  const Json json = parse_json_document(content.subspan(header_offset));
  const JsonNode header(json);

  Model model;
  model.info = read_info(header);
  const int extent = model.info.framing.extent;
  const NetworkLayout layout(model.info.config, extent);
  const ArrayReader arrays{content.first(header_offset), header["arrays"], layout};
  model.weights = arrays.weights();
  model.occupancy = arrays.occupancy(OccupancyShape::of(model.info.config, extent));
  if (const JsonNode steps = header["optimizer_steps"]) {
    model.optimizer = {steps.integer(kCounts), arrays.per_weight("latest_weights"),
                       arrays.per_weight("first_moments"), arrays.per_weight("second_moments")};
  }
  BudgetUse unfinished;
  if (const JsonNode used = header["unfinished"]) {
    unfinished = {used["steps"].integer(kCounts), used["seconds"].number(kCounts)};
  }
  return {std::move(model), unfinished};
}

std::vector<std::uint8_t> read_hlight_splats(const std::filesystem::path& file) {
  const auto part = [&](std::uint64_t offset, std::uint64_t size) {
    BinaryReader in(file);
    in.skip(offset);
    std::vector<std::uint8_t> bytes(in.checked_count(size, 1));
    in.read_bytes(bytes.data(), bytes.size());
    return bytes;
  };
  const auto preamble = load<Preamble>(part(0, sizeof(Preamble)));
  const Json header = parse_json_document(
      part(preamble.header_offset, preamble.file_size - sizeof(Checksum) - preamble.header_offset));
  const JsonNode entry = JsonNode(header)["arrays"]["splats"];
  if (!entry) return {};
  return part(entry["offset"].integer(kCounts), entry["count"].integer(kCounts));
}

std::vector<std::uint8_t> encode_hlight(const Model& model, BudgetUse unfinished, Bytes splats) {
  const NetworkLayout layout(model.info.config, model.info.framing.extent);
  Json header = header_for(model.info, layout);
  if (unfinished.steps > 0) {
    header["unfinished"] = {{"steps", unfinished.steps}, {"seconds", unfinished.seconds}};
  }

  constexpr std::size_t kRoomForHeader = 1 << 16;
  std::vector<std::uint8_t> bytes(sizeof(Preamble));
  bytes.reserve(sizeof(float) * (layout.size * (model.optimizer ? 4 : 1) + model.occupancy.size()) +
                splats.size() + kRoomForHeader);
  const ArrayWriter arrays{bytes, header["arrays"], layout};
  arrays.append_per_weight("weights", model.weights);
  if (!model.occupancy.empty()) arrays.append("occupancy", model.occupancy);
  if (model.optimizer) {
    header["optimizer_steps"] = model.optimizer->steps;
    arrays.append_per_weight("latest_weights", model.optimizer->weights);
    arrays.append_per_weight("first_moments", model.optimizer->first_moments);
    arrays.append_per_weight("second_moments", model.optimizer->second_moments);
  }
  arrays.append_splats(splats);
  seal(full_version(model.info), header, bytes);
  return bytes;
}

std::vector<std::uint8_t> encode_compact_hlight(const Model& model, Bytes splats) {
  const NetworkLayout layout(model.info.config, model.info.framing.extent);
  Json header = header_for(model.info, layout);
  Json& table = header["arrays"];
  std::vector<std::uint8_t> bytes(sizeof(Preamble));
  const ArrayWriter arrays{bytes, table, layout};
  arrays.append("weights/matrices", std::span(model.weights).first(layout.grid_offset));
  table["weights/grid"] = append_compact_grid(model, layout, bytes);
  if (!model.occupancy.empty()) table["occupancy"] = append_compact_occupancy(model, bytes);
  arrays.append_splats(splats);
  seal(kCompactVersion, header, bytes);
  return bytes;
}

}  // namespace hashlight
