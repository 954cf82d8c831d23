#include "viewer/display/frame_texture.h"

#include <chrono>
#include <utility>

#include "camera/sub_camera.h"
#include "session/message.h"

namespace hashlight::viewer {
namespace {

constexpr GLuint64 kFencePatienceNanoseconds = 1'000'000'000;
constexpr std::chrono::seconds kLockPatience{1};

bool upload(Renderable& model, const live::FrameRequest& request, GLuint texture,
            const std::function<bool()>& interrupted) {
  static_assert(sizeof(Rgba) == 4 * sizeof(GLfloat));
  for (int band = 0; band < request.bands; ++band) {
    if (band > 0 && interrupted()) return false;
    const auto [camera, top] = band_of(request.camera, band, request.bands);
    const Picture rows = request.draw(model, camera);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, top, rows.width, rows.height, GL_RGBA, GL_FLOAT,
                    rows.pixels.data());
    glBindTexture(GL_TEXTURE_2D, 0);
  }
  return true;
}

}  // namespace

FrameTexture::~FrameTexture() {
  for (const Buffer* buffer : {&front_, &back_}) {
    glDeleteSync(buffer->last_read);
    glDeleteTextures(1, &buffer->texture);
  }
}

bool FrameTexture::paint(Renderable& model, const live::FrameRequest& request,
                         const std::function<bool()>& interrupted) {
  if (glfwGetCurrentContext() != worker_context_) glfwMakeContextCurrent(worker_context_);
  wait_for_readers(back_);
  grow(back_, request.full_width, request.full_height);
  share(back_, model);
  // The device writes only whole frames, which cannot be given up, and only of the model's colour.
  if (back_.shared && request.bands == 1 && request.options.mode == RenderMode::kColor &&
      !request.preview.mesh) {
    model.render(request.camera, request.options, *back_.shared);
  } else if (!upload(model, request, back_.texture, interrupted)) {
    return false;
  }
  glFinish();
  back_.camera = request.camera;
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

std::optional<Camera> FrameTexture::with_latest(
    const std::function<void(const TexturePart&)>& draw) {
  const std::scoped_lock lock(front_mutex_);
  if (front_.texture == 0) return std::nullopt;
  // Binding anew is what makes another context's writes visible to this one.
  glBindTexture(GL_TEXTURE_2D, front_.texture);
  const Intrinsics& size = front_.camera.intrinsics;
  draw({size.width, size.height, front_.width, front_.height});
  glBindTexture(GL_TEXTURE_2D, 0);
  glDeleteSync(std::exchange(front_.last_read, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
  glFlush();  // Another context would wait for ever on a fence that was never sent.
  return front_.camera;
}

void FrameTexture::wait_for_readers(Buffer& buffer) {
  if (buffer.last_read == nullptr) return;
  glClientWaitSync(buffer.last_read, 0, kFencePatienceNanoseconds);
  glDeleteSync(std::exchange(buffer.last_read, nullptr));
}

void FrameTexture::grow(Buffer& buffer, int width, int height) {
  if (buffer.width >= width && buffer.height >= height) return;
  buffer.shared.reset();
  glDeleteTextures(1, &buffer.texture);
  glGenTextures(1, &buffer.texture);
  glBindTexture(GL_TEXTURE_2D, buffer.texture);
  filter_smoothly(GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindTexture(GL_TEXTURE_2D, 0);
  buffer.width = width;
  buffer.height = height;
}

void FrameTexture::share(Buffer& buffer, Renderable& model) {
  if (buffer.shared || interop_ == false) return;
  buffer.shared = model.share_texture(buffer.texture);
  const bool interop = buffer.shared != nullptr;
  if (interop_ != interop) {
    print_message(
        {Message::Kind::kNote, interop ? "display: CUDA-OpenGL interop" : "display: upload"});
  }
  interop_ = interop;
}

}  // namespace hashlight::viewer
