#pragma once

#include <cmath>
#include <string>

#include "reconstruct/geotag.h"
#include "support/encode.h"

namespace hashlight::testing {

/// A grey JPEG file of 16×8 pixels whose EXIF data state `tag`, which must have an altitude.
inline std::string geotagged_jpeg(const Geotag& tag) {
  const auto big_endian = [](double value, int bytes) {
    std::string text;
    while (bytes-- > 0) text += static_cast<char>(std::llround(value) >> 8 * bytes);
    return text;
  };
  const auto entry = [&](int id, int type, int count, double value) {
    return big_endian(id, 2) + big_endian(type, 2) + big_endian(count, 4) + big_endian(value, 4);
  };
  const auto letter = [&](int id, int type, int byte) { return entry(id, type, 1, byte << 24); };
  const auto ratio = [&](double value) { return big_endian(value * 1e4, 4) + big_endian(1e4, 4); };
  const auto angle = [&](double degrees) {
    const double seconds = std::abs(degrees) * 3600;
    return ratio(std::floor(seconds / 3600)) + ratio(std::fmod(std::floor(seconds / 60), 60)) +
           ratio(std::fmod(seconds, 60));
  };
  constexpr int kByte = 1, kText = 2, kLong = 4, kRatio = 5, kGps = 26, kValues = kGps + 78;
  const std::string end = big_endian(0, 4);
  const std::string exif =
      std::string("Exif\0\0MM\0*\0\0\0\x08\0\x01", 16) + entry(0x8825, kLong, 1, kGps) + end +
      big_endian(6, 2) + letter(1, kText, tag.latitude < 0 ? 'S' : 'N') +
      entry(2, kRatio, 3, kValues) + letter(3, kText, tag.longitude < 0 ? 'W' : 'E') +
      entry(4, kRatio, 3, kValues + 24) + letter(5, kByte, tag.altitude < 0 ? 1 : 0) +
      entry(6, kRatio, 1, kValues + 48) + end + angle(tag.latitude) + angle(tag.longitude) +
      ratio(std::abs(tag.altitude.value_or(0)));
  return encode_jpeg(16, std::vector<std::uint8_t>(128, 100), {.channels = 1})
      .insert(2, "\xff\xe1" + big_endian(static_cast<double>(exif.size() + 2), 2) + exif);
}

}  // namespace hashlight::testing
