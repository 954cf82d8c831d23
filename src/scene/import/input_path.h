#pragma once

#include <filesystem>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/json.h"

namespace hashlight {

/// A file or folder that may hold cameras. It remembers what a file's JSON holds, so that all who
/// ask share one reading.
class InputPath {
 public:
  explicit InputPath(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  /// The start of the file as text, without leading blanks. Empty if it cannot be read.
  const std::string& head() const;
  bool mentions(std::string_view text) const { return head().find(text) != std::string::npos; }
  /// Whether its first bracket, after any comment, opens a JSON list.
  bool starts_as_list() const;

  /// Empty unless this is a file that starts as a JSON object.
  const JsonOutline& outline() const;
  /// Whether this is a valid JSON object with all of `keys`.
  bool has_keys(std::initializer_list<const char*> keys) const;
  /// The document. It is refused before it is built if `frames_key` lists too many frames.
  nlohmann::json read(const char* frames_key) const;

 private:
  std::filesystem::path path_;
  mutable std::optional<std::string> head_;
  mutable std::optional<JsonOutline> outline_;
};

/// Throws if the scene at `path` has more frames than any may.
void check_frame_count(const std::filesystem::path& path, std::size_t count);

}  // namespace hashlight
