#include "viewer/state/lengths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace hashlight::viewer {
namespace {

constexpr LengthUnit kLengthUnits[] = {{"m", 1},     {"cm", 0.01},   {"mm", 0.001},
                                       {"km", 1000}, {"ft", 0.3048}, {"in", 0.0254}};

}  // namespace

std::span<const LengthUnit> length_units() { return kLengthUnits; }

std::string length_text(double length, std::optional<int> unit) {
  const double number = unit ? length / kLengthUnits[*unit].metres : length;
  const int magnitude = number > 0 ? static_cast<int>(std::floor(std::log10(number * 1.00005))) : 0;
  return fmt::format("{:.{}f} {}", number, std::clamp(3 - magnitude, 0, 12),
                     unit ? kLengthUnits[*unit].symbol : "units");
}

std::optional<TypedLength> parse_length(std::string_view text, int unit) {
  const auto skip_spaces = [&] {
    while (text.starts_with(' ')) text.remove_prefix(1);
  };
  while (text.ends_with(' ')) text.remove_suffix(1);
  skip_spaces();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || number <= 0) return std::nullopt;
  text.remove_prefix(end - text.data());
  skip_spaces();
  if (!text.empty()) {
    const auto* const named = std::ranges::find_if(kLengthUnits, [&](const LengthUnit& one) {
      return std::ranges::equal(text, std::string_view(one.symbol), {},
                                [](unsigned char letter) { return std::tolower(letter); });
    });
    if (named == std::end(kLengthUnits)) return std::nullopt;
    unit = static_cast<int>(named - std::begin(kLengthUnits));
  }
  return TypedLength{number * kLengthUnits[unit].metres, unit};
}

}  // namespace hashlight::viewer
