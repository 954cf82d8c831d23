#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "device/cuda/runtime.cuh"

namespace hashlight::splats::gpu {

/// Keeps photos on the device from their first use on, in up to half of the memory that is free.
/// A step needs one whole photo, so those that do not fit are copied for each of their steps.
class PhotoCache {
 public:
  /// The copy is valid until the next call.
  const std::uint8_t* on_device(std::span<const std::uint8_t> photo) {
    if (const auto kept = kept_.find(photo.data()); kept != kept_.end()) return kept->second.data();
    if (!room_) room_ = cuda::memory_room() / 2;
    if (photo.size() <= *room_) {
      *room_ -= photo.size();
      return kept_.try_emplace(photo.data(), photo).first->second.data();
    }
    visitor_.reserve(photo.size());
    visitor_.upload(photo);
    return visitor_.data();
  }

 private:
  std::map<const std::uint8_t*, cuda::Buffer<std::uint8_t>> kept_;
  std::optional<std::size_t> room_;
  cuda::Buffer<std::uint8_t> visitor_;
};

}  // namespace hashlight::splats::gpu
