// The text is formatted here rather than dumped from a JSON tree, which would widen each float to
// a double and print 1375.52 as 1375.52001953125.
#include "scene/inspect.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "camera/lens_names.h"

namespace hashlight {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string to_json(const Lens& lens) {
  std::string text = fmt::format(R"({{"model": "{}")", kLensModels[static_cast<int>(lens.model)]);
  for (const auto& [name, value] : coefficients_of(lens.model)) {
    text += fmt::format(R"(, "{}": {})", name, lens.*value);
  }
  return text + "}";
}

std::string to_json(const Pose& pose) {
  // Adding 0 turns -0 into 0, so that equal poses print alike.
  const auto row = [](Vec3d axes, double position) {
    return fmt::format("[{}, {}, {}, {}]", axes.x + 0, axes.y + 0, axes.z + 0, position + 0);
  };
  const Mat3d rows = transpose(pose.rotation);
  return fmt::format("[{}, {}, {}, [0, 0, 0, 1]]", row(rows.x, pose.position.x),
                     row(rows.y, pose.position.y), row(rows.z, pose.position.z));
}

std::string to_json(const Frame& frame) {
  constexpr std::array kSplitNames{"train", "val", "test"};
  const Intrinsics& k = frame.camera.intrinsics;
  return fmt::format(R"({{"image": {}, "split": "{}", "width": {}, "height": {}, "fx": {}, )"
                     R"("fy": {}, "cx": {}, "cy": {}, "lens": {}, "camera_to_world": {}}})",
                     json_string(frame.image), kSplitNames[static_cast<int>(frame.split)], k.width,
                     k.height, k.fx, k.fy, k.cx, k.cy, to_json(k.lens), to_json(frame.camera.pose));
}

std::string to_json(const SkippedFrame& frame) {
  return fmt::format(R"({{"image": {}, "reason": {}}})", json_string(frame.image),
                     json_string(frame.reason));
}

template <typename Item>
std::string to_json(const std::vector<Item>& items) {
  std::string lines;
  for (const Item& item : items) lines += (lines.empty() ? "\n    " : ",\n    ") + to_json(item);
  return lines.empty() ? "[]" : "[" + lines + "\n  ]";
}

}  // namespace

std::string inspect_json(const Scene& scene, const std::string& config) {
  return fmt::format("{{\n  \"frames\": {},\n  \"skipped\": {}{}\n}}\n", to_json(scene.frames),
                     to_json(scene.skipped), config.empty() ? "" : ",\n  \"config\": " + config);
}

}  // namespace hashlight
