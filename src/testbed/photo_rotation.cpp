#include "testbed/photo_rotation.h"

#include <utility>

#include "core/fail.h"

namespace hashlight {
namespace {

constexpr int kMaxParts = 256;

TrainingPhoto part_of(TrainingPhoto photo, int part, int parts) {
  photo.first_row = part % lesser(parts, photo.camera.intrinsics.height);
  photo.bytes += photo.first_row * photo.row_bytes();
  photo.row_step = photo.stored_step = parts;
  return photo;
}

}  // namespace

PhotoRotation::PhotoRotation(std::vector<TrainingPhoto> photos, std::size_t room)
    : photos_(std::move(photos)) {
  for (;; ++parts_) {
    std::size_t bytes = 0;
    for (const TrainingPhoto& part : first_parts()) bytes += part.packed_bytes();
    if (bytes <= room) return;
    if (parts_ == kMaxParts) {
      fail(
          "the model leaves {} MiB of device memory for photos, and they need at least {}; raise "
          "--max_device_mib, close other GPU programs, or use --network small",
          room >> 20, (bytes >> 20) + 1);
    }
  }
}

std::vector<TrainingPhoto> PhotoRotation::first_parts() const {
  std::vector<TrainingPhoto> parts;
  parts.reserve(photos_.size());
  for (const TrainingPhoto& photo : photos_) parts.push_back(part_of(photo, 0, parts_));
  return parts;
}

std::optional<PhotoRotation::Change> PhotoRotation::next() {
  if (parts_ == 1) return std::nullopt;
  const auto index = static_cast<int>(changes_ % photos_.size());
  const auto round = static_cast<int>((changes_ / photos_.size() + 1) % parts_);
  const TrainingPhoto part = part_of(photos_[index], round, parts_);
  pixels_due_ += kMaxBatchRays;
  if (pixels_due_ * part.format.bytes_per_pixel() < part.packed_bytes()) return std::nullopt;
  pixels_due_ = 0;
  ++changes_;
  return Change{index, part};
}

}  // namespace hashlight
