#include "scene/import/input_path.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/folders.h"

namespace hashlight {
namespace {

constexpr std::size_t kMaxSceneFrames = 50'000;

/// Whether the start of a transforms file, or of Record3D's, already dooms it.
bool lists_too_many_frames(const JsonOutline& json) {
  return json.length("frames") > kMaxSceneFrames ||
         (json.has("K") && json.length("poses") > kMaxSceneFrames);
}

}  // namespace

const JsonOutline& InputPath::outline() const {
  if (!outline_)
    outline_ = is_file(path_) ? outline_json(path_, lists_too_many_frames) : JsonOutline{};
  return *outline_;
}

bool InputPath::has_keys(std::initializer_list<const char*> keys) const {
  return outline().problem.empty() &&
         std::ranges::all_of(keys, [&](const char* key) { return outline().has(key); });
}

nlohmann::json InputPath::read(const char* frames_key) const {
  check_frame_count(path_, outline().length(frames_key));
  if (!outline().problem.empty()) throw Error(outline().problem);
  return read_json(path_);
}

void check_frame_count(const std::filesystem::path& path, std::size_t count) {
  if (count > kMaxSceneFrames) {
    fail("{}: has over {} frames, the most that a scene may have; keep fewer", path.string(),
         kMaxSceneFrames);
  }
}

}  // namespace hashlight
