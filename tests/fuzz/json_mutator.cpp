#include "fuzz/json_mutator.h"

#include <algorithm>
#include <set>

#include "fuzz/target.h"
#include "math/random.h"

namespace hashlight::fuzz {
namespace {

using Json = nlohmann::json;

/// Discarded unless the part is JSON that is safe to walk recursively.
Json first_part_as_json(std::string_view input) {
  const std::string_view text = parts_of(input)[0];
  const bool shallow = std::ranges::count(text, '[') + std::ranges::count(text, '{') < 500;
  return Json::parse(shallow ? text : "", nullptr, /*allow_exceptions=*/false,
                     /*ignore_comments=*/true);
}

void list_values(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& item : value) list_values(item, values);
}

template <typename List>
const auto& any_of(const List& list, Random& random) {
  return list[random.below(static_cast<std::uint32_t>(list.size()))];
}

const Json& edge_value(Random& random) {
  static const Json values = Json::parse(R"([
    null, true, false, "", "1", "nan", "a\nb", [], {}, [[]], 0, -0.0, 1, -1, 2, 0.5, 128, 180, 360,
    65535, 65536, 2147483647, 2147483648, -2147483649, 9223372036854775807, 18446744073709551615,
    5e-324, 1e-300, 1e-160, 1e-45, 1e-30, 1e-15, 1e-9, 1e-3, 0.999999, 1e3, 1e6, 999999000, 1e9,
    9e14, 1e15, -1e15, 1e19, 1e30, 3.4e38, 1e39, 1e160, 1.7e308, -1.7e308])");
  return any_of(values, random);
}

/// Scaling all of a vector or matrix keeps the relations that its reader checks.
void scale_numbers(Json& value, double factor) {
  std::vector<Json*> values;
  list_values(value, values);
  for (Json* item : values) {
    if (item->is_number()) *item = item->get<double>() * factor;
  }
}

}  // namespace

JsonMutator::JsonMutator(const std::vector<std::string>& seeds) {
  std::set<std::pair<std::string, Json>> members;
  for (const std::string& seed : seeds) {
    Json root = first_part_as_json(seed);
    std::vector<Json*> values;
    list_values(root, values);
    for (const Json* value : values) {
      if (!value->is_object()) continue;
      for (const auto& item : value->items()) members.emplace(item.key(), item.value());
    }
  }
  members_.assign(members.begin(), members.end());
}

std::optional<std::string> JsonMutator::mutate(std::string_view input, std::uint32_t seed) const {
  if (members_.empty()) return std::nullopt;
  Json root = first_part_as_json(input);
  if (!root.is_structured()) return std::nullopt;
  std::vector<Json*> values;
  list_values(root, values);
  Random random(seed, 0);
  Json& value = *any_of(values, random);
  const auto& [key, member] = any_of(members_, random);
  const std::uint32_t choice = random.below(8);

  constexpr std::array kFactors{0.0, -1.0, 0.5, 2.0, 1e-3, 1e3, 1e-14, 1e14, 1e-160, 1e160};
  if (choice == 0) {
    scale_numbers(value, any_of(kFactors, random));
  } else if (choice == 1) {
    value = Json(*any_of(values, random));
  } else if (choice == 2 && root.is_object()) {
    root[key] = member;
  } else if (choice < 5 && value.is_object()) {
    value[key] = member;
  } else if (choice < 5 && value.is_array() && !value.empty()) {
    value.push_back(Json(any_of(value, random)));
  } else if (choice < 7 && value.is_structured() && !value.empty()) {
    value.erase(std::next(value.begin(), random.below(static_cast<std::uint32_t>(value.size()))));
  } else {
    value = edge_value(random);
  }
  return root.dump().append(input.substr(parts_of(input)[0].size()));
}

}  // namespace hashlight::fuzz
