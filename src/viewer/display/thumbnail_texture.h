#pragma once

#include "hashlight/picture.h"
#include "viewer/display/theme.h"

namespace hashlight::viewer {

/// A small, opaque picture among the widgets. It needs the window's context.
class ThumbnailTexture {
 public:
  explicit ThumbnailTexture(const Picture& picture);
  ThumbnailTexture(const ThumbnailTexture&) = delete;
  ThumbnailTexture& operator=(const ThumbnailTexture&) = delete;
  ~ThumbnailTexture();

  /// Fills the area with the middle of the picture.
  void draw(const Area& area, float brightness = 1) const;

 private:
  unsigned name_ = 0;
  float aspect_;
};

/// What has been drawn into OpenGL's viewport.
Photo read_viewport();

}  // namespace hashlight::viewer
