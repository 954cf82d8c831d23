#include "viewer/display/frame_texture.h"

#include <chrono>
#include <utility>

#include "camera/sub_camera.h"
#include "device/shared_frame.h"
#include "session/message.h"

namespace hashlight::viewer {
namespace {

constexpr GLuint64 kFencePatienceNanoseconds = 1'000'000'000;
constexpr std::chrono::seconds kLockPatience{1};

void upload_rows(GLuint texture, const Band& band, GLenum channels, const void* floats) {
  const Intrinsics& size = band.camera.intrinsics;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, band.top, size.width, size.height, channels, GL_FLOAT,
                  floats);
  glBindTexture(GL_TEXTURE_2D, 0);
}

}  // namespace

FrameTexture::~FrameTexture() {
  for (const Buffer* buffer : {&front_, &back_}) {
    glDeleteSync(buffer->last_read);
    delete_textures(buffer->frame);
  }
}

bool FrameTexture::paint(Renderable& model, const live::FrameRequest& request,
                         const std::function<bool()>& interrupted) {
  if (glfwGetCurrentContext() != worker_context_) glfwMakeContextCurrent(worker_context_);
  wait_for_readers(back_);
  grow(back_, request.full_width, request.full_height);
  share(back_, model);
  if (!fill(back_, model, request, interrupted)) return false;
  glFinish();
  // A thread that loses the display while it draws never lets go.
  std::unique_lock lock(front_mutex_, std::defer_lock);
  while (!lock.try_lock_for(kLockPatience)) {
    if (interrupted()) return false;
  }
  std::swap(front_, back_);
  return true;
}

void FrameTexture::release() {
  if (glfwGetCurrentContext() != worker_context_) return;  // Nothing was painted.
  {
    const std::scoped_lock lock(front_mutex_);
    for (Buffer* buffer : {&front_, &back_}) {
      wait_for_readers(*buffer);
      buffer->shared.reset();
    }
  }
  interop_.reset();
  glfwMakeContextCurrent(nullptr);
}

void FrameTexture::with_latest(const std::function<void(const TexturedFrame&)>& draw) {
  const std::scoped_lock lock(front_mutex_);
  if (front_.frame.colors == 0) return;
  draw(front_.frame);
  for (const GLenum unit : {GL_TEXTURE1, GL_TEXTURE0}) {
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, 0);
  }
  glDeleteSync(std::exchange(front_.last_read, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
  glFlush();  // Another context would wait for ever on a fence that was never sent.
}

void FrameTexture::wait_for_readers(Buffer& buffer) {
  if (buffer.last_read == nullptr) return;
  glClientWaitSync(buffer.last_read, 0, kFencePatienceNanoseconds);
  glDeleteSync(std::exchange(buffer.last_read, nullptr));
}

void FrameTexture::grow(Buffer& buffer, int width, int height) {
  if (buffer.frame.whole_width >= width && buffer.frame.whole_height >= height) return;
  buffer.shared.reset();
  renew_textures(buffer.frame, width, height);
}

bool FrameTexture::fill(Buffer& buffer, Renderable& model, const live::FrameRequest& request,
                        const std::function<bool()>& interrupted) {
  static_assert(sizeof(Rgba) == 4 * sizeof(GLfloat));
  TexturedFrame& frame = buffer.frame;
  frame.camera = request.camera;
  // The device writes only whole frames, which cannot be given up, and only of the model's colour.
  const bool is_direct =
      buffer.shared && request.bands == 1 && request.options.mode == RenderMode::kColor;
  if (is_direct) {
    model.render(request.camera, request.options, *buffer.shared);
    if (const auto unit = dynamic_cast<SharedFrame&>(*buffer.shared).depth_unit) {
      frame.depth_unit = static_cast<float>(*unit / model.framing().scale);
      return true;
    }
  }
  const bool with_depth = request.with_depth && request.options.mode != RenderMode::kSlice;
  frame.depth_unit = with_depth ? 1 : 0;
  for (int index = 0; index < request.bands; ++index) {
    if (index > 0 && interrupted()) return false;
    const Band band = band_of(request.camera, index, request.bands);
    if (!is_direct) {
      upload_rows(frame.colors, band, GL_RGBA,
                  model.render(band.camera, request.options).pixels.data());
    }
    if (with_depth)
      upload_rows(frame.depths, band, GL_RED, model.render_depth(band.camera).depths.data());
  }
  return true;
}

void FrameTexture::share(Buffer& buffer, Renderable& model) {
  if (buffer.shared || interop_ == false) return;
  buffer.shared = model.share_texture(buffer.frame.colors);
  const bool interop = buffer.shared != nullptr;
  if (interop) dynamic_cast<SharedFrame&>(*buffer.shared).share_depths(buffer.frame.depths);
  if (std::exchange(told_interop_, interop) != interop) {
    print_message(
        {Message::Kind::kNote, interop ? "display: CUDA-OpenGL interop" : "display: upload"});
  }
  interop_ = interop;
}

}  // namespace hashlight::viewer
