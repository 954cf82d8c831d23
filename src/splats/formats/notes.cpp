#include "splats/formats/notes.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "camera/checks.h"
#include "camera/world_frame.h"
#include "core/json_node.h"

namespace hashlight::splats {
namespace {

constexpr int kNotesVersion = 1;
constexpr std::size_t kDigits = 8;  // Of each part of a `PhotoId`.

// Each structure is stored as the list of its numbers, in the order in which these visit them.
template <typename T, typename Visit>
requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void each_number(T& number, Visit& visit) { visit(number); }
template <typename T, typename Visit>
void each_number(Vector3<T>& v, Visit& visit) {
  for (T* const part : {&v.x, &v.y, &v.z}) visit(*part);
}
template <typename Visit>
void each_number(Mat3d& m, Visit& visit) {
  for (Vec3d* const column : {&m.x, &m.y, &m.z}) each_number(*column, visit);
}
template <typename Visit, typename... Parts>
void each_of(Visit& visit, Parts&... parts) {
  (each_number(parts, visit), ...);
}
template <typename Visit>
void each_number(Framing& f, Visit& visit) {
  each_of(visit, f.rotation, f.scale, f.offset, f.extent, f.up);
}
template <typename Visit>
void each_number(CropBox& box, Visit& visit) {
  each_of(visit, box.center, box.size, box.axes);
}
template <typename Visit>
void each_number(Camera& camera, Visit& visit) {
  Intrinsics& k = camera.intrinsics;
  Lens& l = k.lens;
  each_of(visit, camera.pose.rotation, camera.pose.position, k.width, k.height, k.fx, k.fy, k.cx,
          k.cy, l.model, l.k0, l.k1, l.k2, l.k3, l.k4, l.k5, l.k6, l.p1, l.p2, l.s1, l.s2, l.s3,
          l.s4, l.omega);
}
template <typename Visit>
void each_number(Calibration::Shot& s, Visit& visit) {
  each_of(visit, s.key, s.is_held_out, s.turn, s.shift);
}
template <typename Visit>
void each_number(Calibration::Optics& optics, Visit& visit) {
  each_of(visit, optics.zoom, optics.k1, optics.focal, optics.bend);
}

template <typename T>
nlohmann::json to_list(T value) {
  std::vector<double> numbers;
  auto add = [&](auto number) { numbers.push_back(static_cast<double>(number)); };
  each_number(value, add);
  return numbers;
}

template <typename T>
T from_list(const JsonNode& list) {
  T value;
  std::size_t next = 0;
  auto take = [&]<typename Number>(Number& number) {
    const JsonNode item = list.at(next++);
    if constexpr (std::is_floating_point_v<Number>) {
      number = static_cast<Number>(item.number());
    } else {
      number =
          static_cast<Number>(static_cast<int>(item.number({0, sizeof(Number) == 1 ? 255 : 1e9})));
    }
  };
  each_number(value, take);
  return value;
}

TrainingRecord record_in(const JsonNode& root) {
  TrainingRecord record =
      root["all_photos"].boolean() ? TrainingRecord() : TrainingRecord::unknown();
  const std::string& digits = root["photos"].text();
  const auto part = [&](std::size_t first) {
    std::uint32_t value = 0;
    std::from_chars(&digits[first], &digits[first] + kDigits, value, 16);
    return value;
  };
  for (std::size_t i = 0; i + 3 * kDigits <= digits.size(); i += 3 * kDigits) {
    record.add({part(i), part(i + kDigits), part(i + 2 * kDigits)});
  }
  return record;
}

}  // namespace

std::string encode_notes(const Notes& notes) {
  const Description& d = notes.description;
  std::string photos;
  for (const auto& [name, pose, content] : d.record.photos()) {
    photos += fmt::format("{:08x}{:08x}{:08x}", name, pose, content);
  }
  nlohmann::json json{{"version", kNotesVersion},
                      {"turn", to_list(notes.turn)},
                      {"in_world", notes.in_world},
                      {"framing", to_list(d.framing)},
                      {"home", to_list(d.home_view)},
                      {"step", d.step},
                      {"photos", photos},
                      {"all_photos", d.record.is_complete()}};
  json["workspace"] = write_workspace(d.workspace);
  if (d.credit != 0) json["credit"] = d.credit;
  if (d.crop) json["crop"] = to_list(*d.crop);
  for (const auto& shot : d.calibration.shots) json["shots"].push_back(to_list(shot));
  for (const auto& optics : d.calibration.lenses) json["lenses"].push_back(to_list(optics));
  return json.dump();
}

Notes decode_notes(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) fail("they are not JSON");
  const JsonNode root(json);
  root["version"].integer({kNotesVersion, kNotesVersion});
  Notes notes{from_list<Mat3d>(root["turn"]),
              {.framing = from_list<Framing>(root["framing"]),
               .home_view = from_list<Camera>(root["home"]),
               .record = record_in(root),
               .step = root["step"].integer({0, 1e15})}};
  Description& d = notes.description;
  d.workspace = read_workspace(root["workspace"]);
  if (root["credit"]) d.credit = root["credit"].integer({-1e15, 1e15});
  notes.in_world = root["in_world"] && root["in_world"].boolean();
  check_pose({notes.turn});
  check_framing(d.framing);
  check_camera(d.home_view, 1 << 20);
  if (root["crop"]) check_crop(d.crop.emplace(from_list<CropBox>(root["crop"])));
  for (std::size_t i = 0; i < root["shots"].size(); ++i) {
    d.calibration.shots.push_back(from_list<Calibration::Shot>(root["shots"].at(i)));
  }
  for (std::size_t i = 0; i < root["lenses"].size(); ++i) {
    d.calibration.lenses.push_back(from_list<Calibration::Optics>(root["lenses"].at(i)));
  }
  return notes;
}

}  // namespace hashlight::splats
