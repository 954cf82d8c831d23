#include "scene/import/input_path.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/text.h"

namespace hashlight {
namespace {

constexpr std::size_t kMaxSceneFrames = 50'000;

/// Whether the start of a transforms file, or of Record3D's, already dooms it.
bool lists_too_many_frames(const JsonOutline& json) {
  return json.length("frames") > kMaxSceneFrames ||
         (json.has("K") && json.length("poses") > kMaxSceneFrames);
}

}  // namespace

const std::string& InputPath::head() const {
  if (head_) return *head_;
  head_.emplace();
  if (!is_file(path_)) return *head_;
  try {
    std::vector<std::uint8_t> bytes = read_file(path_, 16384);
    const bool is_zip = bytes.size() > 1 && bytes[0] == 'P' && bytes[1] == 'K';
    if (!is_zip) bytes = to_plain_utf8(std::move(bytes));
    head_->assign(bytes.begin(), bytes.end());
    head_->erase(0, head_->find_first_not_of(" \t\r\n"));
  } catch (const Error&) {
    // Whoever opens it in earnest will say why it cannot be read.
  }
  return *head_;
}

bool InputPath::starts_as_list() const {
  return head().starts_with('[') ||
         (head().starts_with('/') && head().find('[') < head().find('{'));
}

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
