#include "viewer/viewer.h"

#include <imgui.h>

#include <algorithm>

#include "viewer/frame_shader.h"
#include "viewer/frame_texture.h"
#include "viewer/panels/panels.h"
#include "viewer/window.h"
#include "viewer/worker.h"

namespace hashlight {
namespace {

/// How often the counters on screen move while nothing else happens.
constexpr double kCounterSeconds = 0.25;

void obey_shortcut(const KeyPress& press, Controls& controls) {
  if (press == KeyPress{"q", true, false}) controls.send(command::Quit{});
  if (press == KeyPress{"s", true, false}) controls.save();
  if (ImGui::GetIO().WantTextInput) return;
  if (press == KeyPress{"t", false, false}) controls.toggle_training();
  if (press == KeyPress{"r", false, true}) controls.reset_view();
}

void steer(Controls& controls, const Area& view) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse) return;
  // The motion in the frame of a press led up to it, and is no part of the drag.
  const auto drags = [](int button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
  };
  const Vec2 drag{io.MouseDelta.x / view.size.y, io.MouseDelta.y / view.size.y};
  if (drag.x != 0 || drag.y != 0) {
    if (drags(ImGuiMouseButton_Left)) controls.move_camera().turn(drag);
    if (drags(ImGuiMouseButton_Middle) || drags(ImGuiMouseButton_Right)) {
      controls.move_camera().pan(drag);
    }
  }
  if (io.MouseWheel != 0) controls.move_camera().zoom(io.MouseWheel);
}

class Viewer {
 public:
  Viewer(OpenModel model, const ViewerOptions& options)
      : background_(options.background),
        window_(options.width, options.height),
        frames_(window_.worker_context()),
        worker_(std::move(model), options.work, frames_, Window::wake),
        controls_(worker_) {}

  std::unique_ptr<Testbed> run() {
    while (!controls_.status().finished) {
      const bool busy = controls_.status().training || controls_.status().loading;
      const WindowEvents events =
          window_.wait_for_events(busy ? std::optional(kCounterSeconds) : std::nullopt);
      controls_.refresh();
      obey(events);
      draw();
    }
    return worker_.join();
  }

 private:
  void obey(const WindowEvents& events) {
    for (const KeyPress& press : events.keys) obey_shortcut(press, controls_);
    if (!events.dropped.empty()) controls_.send(command::Open{events.dropped});
    if (events.close_requested) controls_.send(command::Quit{});
  }

  void draw() {
    if (const ModelSummary& model = controls_.status().model; model.serial != titled_model_) {
      titled_model_ = model.serial;
      window_.set_title(model.name + " - Hashlight");
    }
    window_.begin_frame();
    const Area view = draw_panels(controls_);
    if (view.size.x >= 1 && view.size.y >= 1) {
      steer(controls_, view);
      draw_scene(view);
    }
    window_.end_frame();
  }

  void draw_scene(const Area& view) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto pixels = [&](float length) {
      return static_cast<int>(length * io.DisplayFramebufferScale.y);
    };
    const int width = std::max(pixels(view.size.x), 1), height = std::max(pixels(view.size.y), 1);
    controls_.show_view(width, height);
    glViewport(pixels(view.corner.x), pixels(io.DisplaySize.y - view.corner.y) - height, width,
               height);
    frames_.with_latest([this] { shader_.draw(background_); });
  }

  Vec3 background_;
  Window window_;
  FrameShader shader_;
  FrameTexture frames_;
  Worker worker_;
  Controls controls_;
  int titled_model_ = 0;
};

}  // namespace

bool display_available() { return start_glfw(); }

std::unique_ptr<Testbed> run_viewer(OpenModel model, const ViewerOptions& options) {
  return Viewer(std::move(model), options).run();
}

}  // namespace hashlight
