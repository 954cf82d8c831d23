#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "session/live/canvas.h"
#include "viewer/display/opengl.h"

namespace hashlight::viewer {

/// Carries frames from the worker's OpenGL context to the window's. The worker paints the back
/// texture while the window draws the front one. CUDA writes straight into the texture where it
/// can; elsewhere the picture is uploaded. A small frame takes a corner of the texture, since
/// sharing a new one with CUDA would stall a drag.
///
/// CUDA writes the depths of a field or of splats along with their colours. Any others take a
/// render of their own and an upload, so they come only if they are asked for.
///
/// Contexts are not ordered against each other, so both hand-overs are explicit: the worker
/// finishes its commands before it swaps, and waits on the window's fence before it paints.
class FrameTexture final : public live::Canvas {
 public:
  explicit FrameTexture(GLFWwindow* worker_context) : worker_context_(worker_context) {}
  /// On the window's thread, once the worker has called `release`.
  ~FrameTexture() override;

  bool paint(Renderable& model, const live::FrameRequest& request,
             const std::function<bool()>& interrupted) override;
  void release() override;

  /// On the window's thread: calls `draw` with the latest frame, if there is one. The worker cannot
  /// hand over another meanwhile.
  void with_latest(const std::function<void(const TexturedFrame&)>& draw);

 private:
  struct Buffer {
    TexturedFrame frame;
    GLsync last_read = nullptr;
    std::unique_ptr<SharedTexture> shared;
  };

  static void wait_for_readers(Buffer& buffer);
  static void grow(Buffer& buffer, int width, int height);
  static bool fill(Buffer& buffer, Renderable& model, const live::FrameRequest& request,
                   const std::function<bool()>& interrupted);
  void share(Buffer& buffer, Renderable& model);

  GLFWwindow* worker_context_;
  std::optional<bool> interop_;  ///< Unknown until the current model has been asked.
  std::optional<bool> told_interop_;
  Buffer back_;
  std::timed_mutex front_mutex_;
  Buffer front_;
};

}  // namespace hashlight::viewer
