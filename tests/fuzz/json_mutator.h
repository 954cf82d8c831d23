#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hashlight::fuzz {

/// Changes JSON value by value. Changing its bytes seldom gets past the syntax.
class JsonMutator {
 public:
  /// The seeds' keys and values are what it grafts onto other inputs.
  explicit JsonMutator(const std::vector<std::string>& seeds);

  /// `input` with a change to its first part. Nothing if that is not JSON.
  std::optional<std::string> mutate(std::string_view input, std::uint32_t seed) const;

 private:
  std::vector<std::pair<std::string, nlohmann::json>> members_;
};

}  // namespace hashlight::fuzz
