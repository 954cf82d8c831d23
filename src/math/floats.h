// Arrays of floats as little-endian bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hashlight {

enum class FloatType : std::uint8_t { kF16, kBf16, kF32 };

constexpr std::size_t size_of(FloatType type) { return type == FloatType::kF32 ? 4 : 2; }

/// Appends `values` to `bytes` in the narrowest type that holds every one of them exactly.
FloatType append_narrowest(std::span<const float> values, std::vector<std::uint8_t>& bytes);

inline constexpr float kMaxHalf = 65504;

/// Each value as the nearest half, or the largest that is finite.
std::vector<std::uint8_t> round_to_halves(std::span<const float> values);

/// Appends the numbers in `bytes` to `values`.
void append_widened(std::span<const std::uint8_t> bytes, FloatType type,
                    std::vector<float>& values);

}  // namespace hashlight
