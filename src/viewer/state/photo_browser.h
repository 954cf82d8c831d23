#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "hashlight/workspace.h"
#include "viewer/state/navigation.h"

namespace hashlight::viewer {

enum class PhotoView : std::uint8_t { kRender, kWipe, kError };

/// Takes the camera from photo to photo, and knows which one the render is compared with.
class PhotoBrowser {
 public:
  /// `scene` may be null.
  PhotoBrowser(std::shared_ptr<const Scene> scene, Navigation& navigation,
               const WorldFrame& frame = {})
      : scene_(std::move(scene)), navigation_(&navigation), to_world_(frame.from_dataset) {}

  int count() const { return scene_ ? static_cast<int>(scene_->frames.size()) : 0; }
  /// The camera of one of the scene's frames, in the user's frame.
  Camera camera_of(const Frame& frame) const;
  /// The one last gone to.
  int index() const { return index_; }
  /// The frame whose pose the camera has; null once it has moved on.
  const Frame* current() const;

  /// Wraps around.
  void go_to(int index);
  /// From elsewhere, the first step leads to the nearest photo.
  void step(int by);

  /// Comparing takes the camera to the nearest photo, and ends when it leaves.
  void show(PhotoView view);
  void toggle(PhotoView wanted) { show(view() == wanted ? PhotoView::kRender : wanted); }
  PhotoView view() const { return current() != nullptr ? view_ : PhotoView::kRender; }
  /// Null unless comparing.
  std::shared_ptr<const Frame> compared() const;

  float wipe = 0.5F;  ///< The share of the width that shows the photo.

 private:
  int nearest() const;

  std::shared_ptr<const Scene> scene_;
  Navigation* navigation_;
  Similarity to_world_;
  int index_ = 0;
  PhotoView view_ = PhotoView::kRender;
};

}  // namespace hashlight::viewer
