#include "viewer/viewer.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>

#include "camera/sub_camera.h"
#include "hashlight/error.h"
#include "session/live/worker.h"
#include "viewer/display/display_watch.h"
#include "viewer/display/frame_texture.h"
#include "viewer/display/mark_shader.h"
#include "viewer/display/mesh_shader.h"
#include "viewer/display/scene_shader.h"
#include "viewer/display/window.h"
#include "viewer/lobby.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/photo_strip.h"
#include "viewer/state/actions.h"
#include "viewer/state/documents.h"
#include "viewer/state/thumbnails.h"
#include "viewer/tools/tools.h"

namespace hashlight::viewer {
namespace {

/// How often the counters on screen move while nothing else happens.
constexpr double kCounterSeconds = 0.25;

/// The largest part of `view` that has this width over height, in its middle.
Area fitted(const Area& view, std::optional<float> aspect) {
  if (!aspect) return view;
  const ImVec2 size{std::max(std::round(std::min(view.size.x, view.size.y * *aspect)), 1.0F),
                    std::max(std::round(std::min(view.size.y, view.size.x / *aspect)), 1.0F)};
  return {{view.corner.x + std::floor((view.size.x - size.x) / 2),
           view.corner.y + std::floor((view.size.y - size.y) / 2)},
          size};
}

Comparison comparison_of(const PhotoBrowser& photos) {
  const std::shared_ptr<const Frame> frame = photos.compared();
  if (!frame) return {};
  return {{frame, &frame->photo}, photos.wipe, photos.view() == PhotoView::kError};
}

/// Saves what would be lost, and prints where it is. `failure` is an earlier cause, if there is
/// one.
void save_without_display(Session& session, const std::exception_ptr& failure) {
  try {
    try {
      if (failure) std::rethrow_exception(failure);
      throw Error("the window has lost its display");
    } catch (const std::exception& cause) {
      session.fail_safely(cause);
    }
  } catch (const Error& outcome) {
    print_message({Message::Kind::kError, fmt::format("hashlight: {}", outcome.what())});
  }
}

int to_pixels(float length) {
  return static_cast<int>(length * ImGui::GetIO().DisplayFramebufferScale.y);
}

int to_side(float length) { return std::max(to_pixels(length), 1); }

}  // namespace

struct Viewer::Parts {
  Parts(Session& session, const ViewerOptions& given, std::unique_ptr<Window> opened)
      : options(given),
        remembered(load_preferences(options.preferences)),
        watch([this, &session] { lose_display(session); }),
        own_window(std::move(opened)),
        frames(window.worker_context()),
        worker(session, options.work, frames, Window::wake),
        controls(worker.mailbox(), remembered, options.controls) {
    is_whole = true;
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() { is_whole = false; }

  /// The program ends when this returns. The worker meets the display only between its uses of the
  /// model, so if it notices first, it can save at once.
  void lose_display(Session& session) {
    std::exception_ptr failure;
    if (std::this_thread::get_id() == main_thread && is_whole) {
      rescue_camera_path(controls, controls.work.model());
      failure = worker.halt();
    }
    last_words.lock();  // It stays locked, since both threads may get here.
    save_without_display(session, failure);
  }

  /// How long the window may sleep; for ever, if nothing.
  std::optional<double> patience() const {
    if (moving) return 0;
    const WorkerStatus& status = controls.work.status();
    const bool fading = controls.notice && !controls.notice->is_error;
    if (status.training || status.loading || status.job || fading || waits_for_desktop())
      return kCounterSeconds;
    return std::nullopt;
  }

  bool waits_for_desktop() const {
    return controls.chooser && controls.chooser->waits_for_desktop();
  }

  void obey_input() {
    obey_keys(controls, ImGui::GetIO().WantTextInput);
    if (!controls.input.dropped.empty()) open_files(controls, controls.input.dropped);
    if (controls.input.close_requested) quit(controls);
  }

  /// Tools are drawn with the camera of the frame on screen, so that they stick to the scene.
  void draw_frame(const TexturedFrame& frame, const Area& picture, double seconds) {
    marks.clear();
    use_tools(controls, Overlay(frame.camera, picture, marks), pointer, seconds);
    glViewport(to_pixels(picture.corner.x),
               to_pixels(ImGui::GetIO().DisplaySize.y - picture.end().y), to_side(picture.size.x),
               to_side(picture.size.y));
    shader.draw(frame, controls.background, comparison_of(controls.photos));
    if (std::exchange(controls.wants_thumbnail, false) || controls.work.status().finished)
      keep_thumbnail();
    mark_shader.draw(marks, {picture.size.x, picture.size.y}, frame);
    controls.shows_marks = !marks.empty();
  }

  void keep_thumbnail() const {
    if (options.preferences.empty() || controls.recent_entries.empty()) return;
    try {
      keep_thumbnails(read_viewport(), controls.recent_entries, controls.preferences.recent);
    } catch (const Error& error) {
      print_message({Message::Kind::kWarning, error.what()});
    }
  }

  void draw_scene(const Area& picture, double seconds) {
    const int width = to_side(picture.size.x), height = to_side(picture.size.y);
    const Preview preview = controls.shown_preview();
    if (preview.is_alone()) {
      const Camera camera = controls.navigation.camera(width, height, controls.lens());
      draw_frame(mesh_shader.draw(preview.mesh, preview.look, camera), picture, seconds);
    } else {
      frames.with_latest([&](const TexturedFrame& frame) {
        const Camera camera = resized(frame.camera, width, height);
        draw_frame(
            preview.mesh ? mesh_shader.draw(preview.mesh, preview.look, camera, &frame) : frame,
            picture, seconds);
      });
    }
    const bool had_notice = controls.notice.has_value();
    controls.animate(seconds);
    if (had_notice && !controls.notice) window.settle();
    if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) controls.end_step();
    controls.send_changes(width, height);
  }

  /// A list of recent files is most useful after a crash, so it does not wait for the end.
  void remember(bool closing) {
    Preferences& now = controls.preferences;
    if (closing && !options.width && !options.height) {
      const Window::Size size = window.size();
      now.window_width = size.width;
      now.window_height = size.height;
    }
    if (options.preferences.empty() ||
        (closing ? now == remembered : now.recent == remembered.recent))
      return;
    remembered = now;
    try {
      save_preferences(options.preferences, now);
    } catch (const Error& error) {
      print_message({Message::Kind::kWarning, error.what()});
    }
  }

  ViewerOptions options;
  Preferences remembered;
  std::thread::id main_thread = std::this_thread::get_id();
  bool is_whole = false;  ///< The worker and the controls exist.
  std::mutex last_words;
  DisplayWatch watch;
  std::unique_ptr<Window> own_window;
  Window& window = *own_window;
  PhotoStripPanel strip;
  SceneShader shader;
  MeshShader mesh_shader;
  MarkShader mark_shader;
  std::vector<Mark> marks;
  FrameTexture frames;
  live::Worker worker;
  Controls controls;
  Pointer pointer;
  bool moving = false;  ///< Something moves by itself.
};

bool display_available() { return start_glfw(); }

Viewer::Viewer(Session& session, const ViewerOptions& options)
    : parts_(std::make_unique<Parts>(
          session, options,
          Lobby(options.width, options.height, options.preferences).take_window())) {}

Viewer::Viewer(Session& session, const ViewerOptions& options, Lobby& lobby)
    : parts_(std::make_unique<Parts>(session, options, lobby.take_window())) {}

Viewer::~Viewer() = default;

Controls& Viewer::controls() { return parts_->controls; }

void Viewer::run() {
  while (!controls().work.status().finished) show_frame();
  rescue_camera_path(controls(), controls().work.model());
  parts_->remember(true);
  parts_->worker.join();
}

double Viewer::show_frame(Picture* screenshot) {
  Controls& controls = parts_->controls;
  Window& window = parts_->window;
  controls.input = window.wait_for_input(parts_->patience());
  const Stopwatch cost;
  if (controls.receive_news()) window.settle();
  const WorkerStatus& status = controls.work.status();
  window.set_title(fmt::format("{}{} - Hashlight", status.model->name, status.unsaved ? "*" : ""));

  window.begin_frame(controls.preferences.zoom);
  parts_->obey_input();
  const bool waited_for_desktop = parts_->waits_for_desktop();
  const Area view = draw_panels(controls, parts_->strip);
  if (waited_for_desktop != parts_->waits_for_desktop()) window.settle();
  // What starts to move after a sleep must not make up for all of it.
  const double seconds =
      std::min<double>(ImGui::GetIO().DeltaTime, parts_->moving ? 0.25 : 1.0 / 60);
  if (view.size.x >= 1 && view.size.y >= 1) {
    parts_->draw_scene(fitted(view, controls.picture_aspect()), seconds);
  }
  parts_->moving = controls.animating() || flight_course(controls) != Vec3d{};
  window.end_frame();
  const double spent = cost.seconds();
  if (screenshot != nullptr) *screenshot = window.read_pixels();
  window.swap_buffers();
  parts_->remember(false);
  return spent;
}

}  // namespace hashlight::viewer
