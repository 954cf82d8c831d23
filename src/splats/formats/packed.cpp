#include "splats/formats/packed.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>
#include <utility>

#include "core/fail.h"
#include "splats/formats/compression.h"
#include "splats/formats/formats.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

using GridCell = std::array<std::int32_t, 3>;

constexpr int kCellBits = 20;  // And a sign.
constexpr float kCoarsestStep = 1.5e-4F;
constexpr float kStepsPerSplat = 16;

/// From a harmonic's three small integers to its red, green and blue. The columns are at right
/// angles and about equally long, so each integer errs alike, and the last two are mostly zero.
const Mat3 kHarmonicSteps{Vec3{1, 1, 1} / 32, Vec3{1, 0, -1} / 26, Vec3{-1, 2, -1} / 45};

std::size_t bytes_of_batch(const BatchHeader& header) {
  const std::size_t planes = 17 + 2 * harmonics_up_to(static_cast<int>(header.degree));
  return sizeof header + planes * header.count;
}

/// One splat's byte in each plane, in turn.
class PlaneCursor {
 public:
  PlaneCursor(std::vector<std::uint8_t>& batch, const BatchHeader& header, std::size_t splat)
      : batch_(batch), at_(sizeof header + splat), stride_(header.count) {}

  std::uint8_t& next() { return batch_[std::exchange(at_, at_ + stride_)]; }
  Vec3 take_three() { return Vector3<std::uint8_t>{next(), next(), next()}.as<float>(); }
  void put_three(Vec3 values) {
    for (const float value : {values.x, values.y, values.z}) next() = to_byte(value);
  }

 private:
  std::vector<std::uint8_t>& batch_;
  std::size_t at_, stride_;
};

/// The grid's cells grow in proportion to this.
float reach_at(Vec3 position, const BatchHeader& header) {
  const Vec3 offset = position - header.center;
  return header.unit + greater(max_component(offset), -min_component(offset));
}

GridCell cell_at(Vec3 position, const BatchHeader& header) {
  const auto index = [&](float offset) {
    const double steps = std::log1p(std::abs(offset) / double{header.unit}) / header.step;
    return static_cast<std::int32_t>(std::lround(std::copysign(steps, offset)));
  };
  const auto [x, y, z] = position - header.center;
  return {index(x), index(y), index(z)};
}

Vec3 position_of(const GridCell& cell, const BatchHeader& header) {
  const auto offset = [&](double index) {
    return std::copysign(header.unit * std::expm1(std::abs(index) * header.step), index);
  };
  const Vec3d away{offset(cell[0]), offset(cell[1]), offset(cell[2])};
  return (header.center.as<double>() + away).as<float>();
}

/// Fine against the width of the median splat, if the grid then reaches the farthest one.
float step_for(std::span<const Splat> splats, const BatchHeader& header) {
  std::vector<float> widths;
  double farthest = 0;
  for (const Splat& splat : splats) {
    const Vec3 size = splat.shape.log_scale;
    const float middle = size.x + size.y + size.z - max_component(size) - min_component(size);
    const float reach = reach_at(splat.shape.position, header);
    widths.push_back(std::exp(middle) / reach);
    farthest = greater(farthest, double{reach});
  }
  const auto median = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, median);
  const auto finest = static_cast<float>((std::log(farthest / header.unit) + 1) / (1 << kCellBits));
  return greater(lesser(*median / kStepsPerSplat, kCoarsestStep), finest);
}

std::uint64_t morton_code(const GridCell& cell) {
  std::uint64_t code = 0;
  for (int bit = kCellBits; bit >= 0; --bit) {
    for (const std::int32_t index : cell)
      code = code << 1 | ((index + (1 << kCellBits)) >> bit & 1);
  }
  return code;
}

/// Half a turn about one of its own axes leaves a splat as it is. Of those four rotations this
/// takes the one with the largest w, so that xyz/w lies within ±1.
Vec3 gibbs_vector(SplatRotation rotation) {
  SplatRotation best = rotation;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    const SplatRotation turned = after(rotation, {0, axis});
    if (std::abs(turned.w) > std::abs(best.w)) best = turned;
  }
  return best.xyz / best.w;
}

void put_cell(const GridCell& cell, const GridCell& last, PlaneCursor& out) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::int32_t step = cell[axis] - last[axis];
    const std::int32_t zigzag = step < 0 ? -2 * step - 1 : 2 * step;
    for (const int shift : {0, 8, 16}) out.next() = static_cast<std::uint8_t>(zigzag >> shift);
  }
}

/// The sums wrap around for a damaged batch.
void take_cell(PlaneCursor& in, GridCell& cell) {
  for (std::int32_t& index : cell) {
    std::int64_t zigzag = 0;
    for (const int shift : {0, 8, 16}) zigzag |= in.next() << shift;
    index = static_cast<std::int32_t>(index + ((zigzag >> 1) ^ -(zigzag & 1)));
  }
}

void put_all_but_position(const Splat& splat, const BatchHeader& header, float dead_zone,
                          PlaneCursor& out) {
  const auto& [shape, colors] = splat;
  const Vec3 color = (base_color_of(colors.harmonics[0]) + 0.5F) * 128;
  const std::uint8_t green = to_byte(color.y);
  out.next() = static_cast<std::uint8_t>(to_byte(color.x) - green);
  out.next() = green;
  out.next() = static_cast<std::uint8_t>(to_byte(color.z) - green);
  out.next() = to_byte(opacity_of(shape.opacity_logit) * 255);
  out.put_three((shape.log_scale - std::log(reach_at(shape.position, header)) + 14) * 16);
  out.put_three(gibbs_vector(shape.rotation) * 127 + 128);
  for (int k = 1; k < harmonics_up_to(static_cast<int>(header.degree)); ++k) {
    const auto steps = [&](Vec3 way) {
      const float part = dot(splat.colors.harmonics[k], way) / dot(way, way);
      return std::abs(part) < dead_zone ? 0 : part;
    };
    const auto nibble = [&](Vec3 way) { return lesser<int>(to_byte(steps(way) + 8), 15); };
    out.next() = to_byte(steps(kHarmonicSteps.x) + 128);
    out.next() =
        static_cast<std::uint8_t>(nibble(kHarmonicSteps.y) | nibble(kHarmonicSteps.z) << 4);
  }
}

Splat take_splat_at(Vec3 position, const BatchHeader& header, PlaneCursor& in) {
  Splat splat{{.position = position}};
  auto& [shape, colors] = splat;
  const Vector3<int> coded = in.take_three().as<int>();
  const Vector3<int> color{(coded.x + coded.y) % 256, coded.y, (coded.z + coded.y) % 256};
  colors.harmonics[0] = coefficient_of(color.as<float>() / 128 - 0.5F);
  shape.opacity_logit = logit_of(in.next() / 255.0F);
  shape.log_scale = in.take_three() / 16 - 14 + std::log(reach_at(position, header));
  shape.rotation = {1, (in.take_three() - 128) / 127};
  for (int k = 1; k < harmonics_up_to(static_cast<int>(header.degree)); ++k) {
    const int brightness = in.next();
    const int tint = in.next();
    const Vector3<int> steps{brightness - 128, tint % 16 - 8, tint / 16 - 8};
    colors.harmonics[k] = kHarmonicSteps * steps.as<float>();
  }
  return splat;
}

}  // namespace

std::vector<std::uint8_t> pack_batch(std::span<const Splat> splats, BatchHeader header,
                                     float dead_zone) {
  header.count = static_cast<std::uint32_t>(splats.size());
  header.step = step_for(splats, header);
  std::vector<std::pair<std::uint64_t, const Splat*>> order;
  for (const Splat& splat : splats) {
    order.emplace_back(morton_code(cell_at(splat.shape.position, header)), &splat);
  }
  std::ranges::sort(order);

  std::vector<std::uint8_t> batch(bytes_of_batch(header));
  std::memcpy(batch.data(), &header, sizeof header);
  GridCell last{};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Splat& splat = *order[i].second;
    const GridCell cell = cell_at(splat.shape.position, header);
    PlaneCursor out(batch, header, i);
    put_cell(cell, std::exchange(last, cell), out);
    put_all_but_position(splat, header, dead_zone, out);
  }
  std::ostringstream stream;
  write_gzip(batch, "", stream, Repeats::kOnlyRuns);
  return {stream.view().begin(), stream.view().end()};
}

BatchHeader unpack_batch(std::span<const std::uint8_t> stream, std::vector<Splat>& splats) {
  Unzipped batch =
      read_gzip(stream, bytes_of_batch({.count = kSplatsPerBatch, .degree = kMaxSplatDegree}));
  BatchHeader header;
  if (batch.bytes.size() >= sizeof header) {
    std::memcpy(static_cast<void*>(&header), batch.bytes.data(), sizeof header);
  }
  if (!batch.is_whole || header.degree > kMaxSplatDegree ||
      batch.bytes.size() != bytes_of_batch(header)) {
    fail("is damaged or cut short; copy or export it again");
  }
  GridCell cell{};
  for (std::size_t i = 0; i < header.count; ++i) {
    PlaneCursor in(batch.bytes, header, i);
    take_cell(in, cell);
    splats.push_back(take_splat_at(position_of(cell, header), header, in));
  }
  return header;
}

}  // namespace hashlight::splats
