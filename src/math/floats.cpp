#include "math/floats.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cstring>

#include "math/scalar.h"

namespace hashlight {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The value of every bit pattern of a 16-bit type. Looking up is faster than converting, which
/// branches unpredictably on the many subnormal weights.
template <typename Narrow>
const std::vector<float>& values_of() {
  static const std::vector<float> values = [] {
    std::vector<float> all(1 << 16);
    for (std::size_t bits = 0; bits < all.size(); ++bits) {
      all[bits] = Eigen::numext::bit_cast<Narrow>(static_cast<std::uint16_t>(bits));
    }
    return all;
  }();
  return values;
}

/// Writes `values` to `out`, and gives up at the first that `Narrow` would change.
template <typename Narrow>
bool narrow_exactly(std::span<const float> values, std::uint8_t* out) {
  const float* widened = values_of<Narrow>().data();
  for (const float value : values) {
    const auto bits = Eigen::numext::bit_cast<std::uint16_t>(Narrow(value));
    if (float_bits(widened[bits]) != float_bits(value)) return false;
    std::memcpy(out, &bits, sizeof bits);
    out += sizeof bits;
  }
  return true;
}

}  // namespace

FloatType append_narrowest(std::span<const float> values, std::vector<std::uint8_t>& bytes) {
  const std::size_t start = bytes.size();
  bytes.resize(start + values.size() * size_of(FloatType::kF16));
  if (narrow_exactly<Eigen::half>(values, bytes.data() + start)) return FloatType::kF16;
  if (narrow_exactly<Eigen::bfloat16>(values, bytes.data() + start)) return FloatType::kBf16;
  bytes.resize(start + values.size_bytes());
  std::memcpy(bytes.data() + start, values.data(), values.size_bytes());
  return FloatType::kF32;
}

std::vector<std::uint8_t> round_to_halves(std::span<const float> values) {
  std::vector<std::uint8_t> bytes(values.size() * size_of(FloatType::kF16));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Eigen::half rounded(std::clamp(values[i], -kMaxHalf, kMaxHalf));
    std::memcpy(&bytes[i * sizeof rounded], &rounded, sizeof rounded);
  }
  return bytes;
}

void append_widened(std::span<const std::uint8_t> bytes, FloatType type,
                    std::vector<float>& values) {
  const std::size_t count = bytes.size() / size_of(type);
  values.resize(values.size() + count);
  const std::span<float> out = std::span(values).last(count);
  if (type == FloatType::kF32) {
    std::copy_n(bytes.data(), out.size_bytes(), reinterpret_cast<std::uint8_t*>(out.data()));
    return;
  }
  const std::vector<float>& widened =
      type == FloatType::kF16 ? values_of<Eigen::half>() : values_of<Eigen::bfloat16>();
  for (std::size_t i = 0; i < count; ++i) out[i] = widened[bytes[2 * i] | bytes[2 * i + 1] << 8];
}

}  // namespace hashlight
