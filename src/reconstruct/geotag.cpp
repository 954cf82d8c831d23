#include "reconstruct/geotag.h"

#include <libexif/exif-data.h>

#include <memory>

#include "core/file.h"
#include "image/codec/codec.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

class GpsEntries {
 public:
  explicit GpsEntries(Bytes segment)
      : exif_(exif_data_new_from_data(segment.data(), segment.size()), exif_data_unref) {}

  /// 0 for an entry that is absent.
  int first_byte(int tag) const {
    const ExifEntry* entry = find(tag);
    return entry != nullptr && entry->size > 0 ? entry->data[0] : 0;
  }

  /// A number, with its minutes and seconds if it has them.
  std::optional<double> number(int tag) const {
    constexpr unsigned kRationalBytes = 8;
    const ExifEntry* entry = find(tag);
    if (entry == nullptr || entry->format != EXIF_FORMAT_RATIONAL) return std::nullopt;
    std::optional<double> sum;
    double unit = 1;
    for (unsigned at = 0; at + kRationalBytes <= entry->size; at += kRationalBytes, unit /= 60) {
      const auto [numerator, denominator] =
          exif_get_rational(entry->data + at, exif_data_get_byte_order(exif_.get()));
      if (denominator == 0) break;
      sum = sum.value_or(0) + unit * numerator / denominator;
    }
    return sum;
  }

 private:
  const ExifEntry* find(int tag) const {
    return exif_ ? exif_content_get_entry(exif_->ifd[EXIF_IFD_GPS], static_cast<ExifTag>(tag))
                 : nullptr;
  }

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif_;
};

/// The direction that is up there, in the Earth's axes.
Vec3d vertical_at(const Geotag& tag) {
  const double north = tag.latitude * kRadiansPerDegree, east = tag.longitude * kRadiansPerDegree;
  return {std::cos(north) * std::cos(east), std::cos(north) * std::sin(east), std::sin(north)};
}

Vec3d earth_centred(const Geotag& tag, double altitude) {
  constexpr double kEquatorialRadius = 6378137, kEccentricitySquared = 6.69437999014e-3;
  const Vec3d up = vertical_at(tag);
  const double radius = kEquatorialRadius / std::sqrt(1 - kEccentricitySquared * up.z * up.z);
  return up * (radius + altitude) - Vec3d{0, 0, radius * kEccentricitySquared * up.z};
}

}  // namespace

std::optional<Geotag> read_geotag(const std::filesystem::path& photo) {
  constexpr std::size_t kHeaderBytes = 1 << 20;
  const std::vector<std::uint8_t> segment = read_exif(read_file(photo, kHeaderBytes));
  if (segment.empty()) return std::nullopt;
  const GpsEntries gps(segment);
  const auto latitude = gps.number(EXIF_TAG_GPS_LATITUDE);
  const auto longitude = gps.number(EXIF_TAG_GPS_LONGITUDE);
  if (!latitude || !longitude || *latitude > 90 || *longitude > 180) return std::nullopt;
  if (*latitude + *longitude == 0 || gps.first_byte(EXIF_TAG_GPS_STATUS) == 'V') {
    return std::nullopt;  // The two ways of saying that there was no fix.
  }
  Geotag tag{gps.first_byte(EXIF_TAG_GPS_LATITUDE_REF) == 'S' ? -*latitude : *latitude,
             gps.first_byte(EXIF_TAG_GPS_LONGITUDE_REF) == 'W' ? -*longitude : *longitude,
             gps.number(EXIF_TAG_GPS_ALTITUDE)};
  if (tag.altitude && gps.first_byte(EXIF_TAG_GPS_ALTITUDE_REF) == 1) *tag.altitude *= -1;
  return tag;
}

Vec3d east_north_up(const Geotag& tag, const Geotag& origin) {
  const double base = origin.altitude.value_or(0);
  const double altitude = origin.altitude ? tag.altitude.value_or(base) : base;
  const Mat3d axes = rotation_with_z(vertical_at(origin), {0, 0, 1});
  return transpose(axes) * (earth_centred(tag, altitude) - earth_centred(origin, base));
}

}  // namespace hashlight
