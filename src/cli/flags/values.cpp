#include "cli/flags/values.h"

#include <algorithm>
#include <sstream>
#include <vector>

namespace hashlight {
namespace {

/// Exactly `count` numbers from `low` to `high`, with commas between.
std::optional<std::vector<double>> parse_numbers(const std::string& text, std::size_t count,
                                                 double low, double high) {
  std::istringstream stream(text + ',');
  std::vector<double> numbers(count);
  for (double& number : numbers) {
    char comma = 0;
    if (!(stream >> number >> comma) || comma != ',' || number < low || number > high) return {};
  }
  return stream.peek() == EOF ? std::optional(numbers) : std::nullopt;
}

}  // namespace

std::optional<Vec3> parse_color(const std::string& text) {
  if (text == "black") return Vec3{0, 0, 0};
  if (text == "white") return Vec3{1, 1, 1};
  const auto rgb = parse_numbers(text, 3, 0, 1);
  if (!rgb) return std::nullopt;
  return Vec3d{(*rgb)[0], (*rgb)[1], (*rgb)[2]}.as<float>();
}

std::optional<Vec3> parse_radiance(const std::string& text) {
  const auto rgb = parse_numbers(text, 3, 0, 1e12);
  if (!rgb) return std::nullopt;
  return Vec3d{(*rgb)[0], (*rgb)[1], (*rgb)[2]}.as<float>();
}

std::optional<CropBox> parse_box(const std::string& text) {
  const auto corners = parse_numbers(text, 6, -1e14, 1e14);
  if (!corners) return std::nullopt;
  const auto corner = [&](int at) {
    return Vec3d{(*corners)[at], (*corners)[at + 1], (*corners)[at + 2]};
  };
  const Vec3d size = corner(3) - corner(0);
  if (std::min({size.x, size.y, size.z}) <= 0) return std::nullopt;
  return CropBox{corner(0) + size / 2, size};
}

}  // namespace hashlight
