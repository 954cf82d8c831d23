#include "fuzz/target.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "camera/json_values.h"
#include "core/file.h"
#include "core/json.h"
#include "hashlight/error.h"
#include "scene/inspect.h"

namespace hashlight::fuzz {
namespace {

bool any_text_may_leave(const nlohmann::json& value) {
  if (value.is_structured()) return std::any_of(value.begin(), value.end(), any_text_may_leave);
  return value.is_string() && may_leave_folder(value.get_ref<const std::string&>());
}

}  // namespace

std::array<std::string_view, 4> parts_of(std::string_view input) {
  std::array<std::string_view, 4> parts;
  for (std::string_view& part : parts) {
    part = input.substr(0, input.find(kNextPart));
    input.remove_prefix(std::min(part.size() + kNextPart.size(), input.size()));
  }
  return parts;
}

std::string content_of(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> bytes = read_file(file);
  return {bytes.begin(), bytes.end()};
}

bool may_leave_folder(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || path.find("..") != path.npos;
}

bool json_may_leave_folder(const std::filesystem::path& file) {
  bool may_leave = false;
  accepts([&] { may_leave = any_text_may_leave(read_json(file)); });
  return may_leave;
}

bool accepts(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (std::string_view(error.what()).find('\n') == std::string_view::npos) return false;
    throw std::logic_error(std::string("an error of several lines: ") + error.what());
  }
}

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("a broken promise: ") + promise);
}

bool is_finite(const Pose& pose) {
  const Mat3d& axes = pose.rotation;
  return std::isfinite(length(axes.x) + length(axes.y) + length(axes.z) + length(pose.position));
}

bool accepts_scene(const std::filesystem::path& path, std::string_view input) {
  const SceneOptions options{.downscale = input.size() % 7 == 0 ? 2 : 1,
                             .photos_optional = input.size() % 2 == 0};
  return accepts([&] {
    const Scene scene = load_scene(path, options);
    const Framing& framing = scene.framing;
    require(std::isfinite(length(framing.up)), "there is an up");
    require(framing.scale >= kScales.min && framing.scale <= kScales.max &&
                length(framing.offset) <= kCoordinates.max,
            "a snapshot can hold the framing");
    for (const Frame& frame : scene.frames)
      require(is_finite(frame.camera.pose), "poses are finite");
    require(!inspect_json(scene, "").empty(), "a scene can be inspected");
  });
}

}  // namespace hashlight::fuzz
