#pragma once

#include <functional>

#include "session/live/messages.h"

namespace hashlight::live {

struct FrameRequest {
  Camera camera;
  RenderOptions options;
  /// A slow frame may be rendered in this many bands of rows, and given up between two of them.
  int bands = 1;
  int full_width = 0, full_height = 0;  ///< Of the largest frame of this view.
  bool with_depth = false;              ///< As in `ViewRequest`.
};

/// Where the worker's frames go. Only the worker's thread calls these.
class Canvas {
 public:
  virtual ~Canvas() = default;

  /// Renders and shows a frame. Returns false, leaving the last one, if it was `interrupted`.
  virtual bool paint(Renderable& model, const FrameRequest& request,
                     const std::function<bool()>& interrupted) = 0;
  /// Lets go of all that ties it to the model and to this thread, before either ends.
  virtual void release() = 0;
};

}  // namespace hashlight::live
