#include "train/resident_photos.h"

#include <utility>

#include "core/fail.h"

namespace hashlight {

ResidentPhotos::ResidentPhotos(std::vector<TrainingPhoto> photos, std::size_t room)
    : photos_(std::move(photos)) {
  constexpr int kMaxParts = 256;
  for (;; ++parts_) {
    std::size_t bytes = 0;
    for (TrainingPhoto& photo : photos_) {
      photo.row_step = photo.stored_step = parts_;
      bytes += photo.packed_bytes() + photo.depth.count() * sizeof(float);
    }
    if (bytes <= room) return;
    if (parts_ == kMaxParts) {
      fail(
          "the model leaves {} MiB of device memory for photos, and they need at least {}; raise "
          "--max_device_mib, close other GPU programs, or use --network fast",
          room >> 20, (bytes >> 20) + 1);
    }
  }
}

std::optional<int> ResidentPhotos::rotate(std::size_t pixels_drawn) {
  if (parts_ == 1) return std::nullopt;
  TrainingPhoto& photo = photos_[next_];
  pixels_due_ += pixels_drawn;
  if (pixels_due_ * photo.format.bytes_per_pixel() < photo.packed_bytes()) return std::nullopt;
  pixels_due_ = 0;

  const std::uint8_t* const whole = photo.bytes - photo.first_row * photo.row_bytes();
  photo.first_row = (photo.first_row + 1) % lesser(parts_, photo.camera.intrinsics.height);
  photo.bytes = whole + photo.first_row * photo.row_bytes();
  return std::exchange(next_, (next_ + 1) % static_cast<int>(photos_.size()));
}

}  // namespace hashlight
