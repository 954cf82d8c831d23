#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/batch.h"

namespace hashlight {

/// Decides which of the photos' pixels are on the device, when not all of them fit. Each photo is
/// cut into the same number of parts, a part being every nth row, and one part of each is resident.
/// So every batch still sees every view, and all of it.
class PhotoRotation {
 public:
  PhotoRotation() = default;
  /// `room` is in bytes. Throws `Error` if it is too small for any useful share.
  PhotoRotation(std::vector<TrainingPhoto> photos, std::size_t room);

  bool empty() const { return photos_.empty(); }
  int parts() const { return parts_; }
  /// What to start with. No later part of a photo is larger than its first.
  std::vector<TrainingPhoto> first_parts() const;

  struct Change {
    int index;
    TrainingPhoto part;
  };
  /// Call it once a step. It brings in about as many fresh pixels as a step can draw.
  std::optional<Change> next();

 private:
  std::vector<TrainingPhoto> photos_;
  int parts_ = 1;
  std::size_t changes_ = 0;
  std::size_t pixels_due_ = 0;
};

}  // namespace hashlight
