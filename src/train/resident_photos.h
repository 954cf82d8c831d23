#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "train/training_photo.h"

namespace hashlight {

/// Decides which of the photos' pixels are on the device, when not all of them fit. Each photo is
/// cut into the same number of parts, a part being every nth row, and one part of each is resident.
/// So every batch still sees every view, and all of it.
class ResidentPhotos {
 public:
  ResidentPhotos() = default;
  /// `room` is in bytes. Throws `Error` if it is too small for any useful share.
  ResidentPhotos(std::vector<TrainingPhoto> photos, std::size_t room);

  int parts() const { return parts_; }
  /// The resident part of each photo. None is ever larger than at first.
  std::span<TrainingPhoto> photos() { return photos_; }
  bool empty() const { return photos_.empty(); }

  /// Call it once a step. It brings in about as many fresh pixels as the step draws, and returns
  /// the photo that changed, if one did.
  std::optional<int> rotate(std::size_t pixels_drawn);

 private:
  std::vector<TrainingPhoto> photos_;
  int parts_ = 1;
  int next_ = 0;
  std::size_t pixels_due_ = 0;
};

}  // namespace hashlight
