#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace hashlight {

/// Starts GLFW on the first call, if there is a display to start it on.
bool start_glfw();

struct KeyPress {
  std::string key;  ///< What is printed on it in the user's layout, in lower case.
  bool control = false;
  bool shift = false;

  bool operator==(const KeyPress&) const = default;
};

/// What happened since the last look, apart from the mouse, which Dear ImGui tracks.
struct WindowEvents {
  std::vector<KeyPress> keys;
  std::vector<std::filesystem::path> dropped;
  bool close_requested = false;
};

/// The window, its OpenGL context and Dear ImGui. It belongs to the main thread.
class Window {
 public:
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// A hidden context that shares textures with the window's, for another thread.
  GLFWwindow* worker_context() const { return worker_context_.get(); }
  void set_title(const std::string& title);

  /// Sleeps until something happens, for up to `seconds` if given.
  WindowEvents wait_for_events(std::optional<double> seconds);
  /// Ends that sleep, from any thread.
  static void wake();

  void begin_frame();
  /// Draws the widgets over whatever was drawn since `begin_frame`, and shows the result.
  void end_frame();

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };
  using Handle = std::unique_ptr<GLFWwindow, Closer>;

  static Handle create(int width, int height, GLFWwindow* shared_with);
  void listen();

  Handle window_, worker_context_;
  WindowEvents events_;
  int frames_to_settle_ = 1;
};

}  // namespace hashlight
