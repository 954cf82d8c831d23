#pragma once

#include <map>
#include <string>

#include "viewer/display/thumbnail_texture.h"
#include "viewer/state/controls.h"

namespace hashlight::viewer {

/// The panel below the view that shows `Controls::strip`. It needs the window's context.
class PhotoStripPanel {
 public:
  static float height() { return em(9.9F); }
  void draw(Controls& controls);

 private:
  void draw_card(Controls& controls, const ReviewedPhoto& photo, const Area& picture);

  int model_ = 0;
  /// By name, and made when first seen. A photo that is left out keeps its own.
  std::map<std::string, ThumbnailTexture> thumbnails_;
};

}  // namespace hashlight::viewer
