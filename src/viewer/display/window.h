#pragma once

#include <bitset>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "core/stopwatch.h"
#include "hashlight/picture.h"
#include "viewer/display/input.h"

struct GLFWwindow;

namespace hashlight::viewer {

/// Starts GLFW on the first call, if there is a display to start it on.
bool start_glfw();

/// The window, its OpenGL context and Dear ImGui. It belongs to the main thread.
class Window {
 public:
  struct Size {
    int width = 0, height = 0;
  };

  /// `size` is before the screen's magnification.
  explicit Window(Size size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// A hidden context that shares textures with the window's, for another thread.
  GLFWwindow* worker_context() const { return worker_context_.get(); }
  Size size() const;
  void set_title(const std::string& title);

  /// Sleeps until something happens, for up to `seconds` if given. It returns no more often than
  /// the screen refreshes.
  Input wait_for_input(std::optional<double> seconds);
  /// Ends that sleep, from any thread.
  static void wake();
  /// Asks for the few more frames that Dear ImGui needs to size and place what has appeared.
  void settle();

  /// `zoom` magnifies the widgets, on top of the screen's own magnification.
  void begin_frame(float zoom);
  /// Draws the widgets over whatever was drawn since `begin_frame`.
  void end_frame();
  /// What was drawn, before it is swapped.
  Picture read_pixels() const;
  void swap_buffers();

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };
  using Handle = std::unique_ptr<GLFWwindow, Closer>;

  struct ButtonChange {
    int button;
    bool down;
    Vec2 place;
  };

  static Handle create(Size size, GLFWwindow* shared_with);
  static Window& stirred(GLFWwindow* window);
  void listen();
  void hear_key(int key, int code, int action, int modifiers);
  void replay_buttons();
  /// Pixels for each of Dear ImGui's units, which is not 1 under Wayland.
  float pixels_per_unit() const;
  float magnification() const;

  Handle window_, worker_context_;
  std::string title_;
  Input input_;
  Vec2 pointer_;
  std::deque<ButtonChange> button_changes_;
  std::bitset<8> buttons_down_;
  double refresh_seconds_;
  Stopwatch since_frame_, since_input_;
  int frames_to_settle_ = 1;
  float theme_scale_ = 0;
};

}  // namespace hashlight::viewer
