// Which photos a model has trained on, so that none of them is ever scored as held out.
#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <string>

#include "hashlight/scene.h"

namespace hashlight {

/// Three CRC-32s of a photo, none of which depends on its folder or on `SceneOptions::downscale`.
/// Two photos are the same if two of the three agree. So a photo is still known after it has been
/// renamed, posed again or resized on disk, while `train/r_0.png` differs from `test/r_0.png`.
struct PhotoId {
  std::uint32_t name = 0;  ///< Of the file's name, without its folder and extension.
  std::uint32_t pose = 0;
  std::uint32_t content = 0;  ///< Of the file, or else of the pixels.

  static PhotoId of(const std::string& image, const Pose& pose, const Photo& photo);
  static PhotoId of(const Frame& frame) { return of(frame.image, frame.camera.pose, frame.photo); }

  auto operator<=>(const PhotoId&) const = default;  // NOLINT(modernize-use-nullptr): no pointer.
};

class TrainingRecord {
 public:
  /// That of a model which was trained without keeping one. Photos can still be added to it.
  static TrainingRecord unknown();

  void add(PhotoId photo);
  /// Adds the training split.
  void add(const Scene& scene);

  bool contains(PhotoId photo) const;
  /// Whether it has the very pose too, which shows that the photo is in the model's frame.
  bool contains_as_posed(PhotoId photo) const;
  /// Whether the model has trained on no other photos.
  bool is_complete() const { return complete_; }
  const std::set<PhotoId>& photos() const { return photos_; }

 private:
  std::set<PhotoId> photos_;
  std::set<PhotoId> pairs_;  ///< Each photo three times, with one of its parts zeroed.
  bool complete_ = true;
};

}  // namespace hashlight
