#include "viewer/window.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "viewer/opengl.h"
#include "viewer/theme.h"

namespace hashlight {
namespace {

/// Dear ImGui needs a frame or two after an event to size and place what has appeared.
constexpr int kSettlingFrames = 2;
constexpr double kSettlingSeconds = 0.05;

[[noreturn]] void fail_to_open(const char* cause) {
  fail("cannot open an OpenGL 3.3 window ({}); update the graphics driver or run with --no-gui",
       cause != nullptr ? cause : "no reason given");
}

void load_opengl() {
  const GLenum result = glewInit();
  // Under Wayland there is no GLX to ask about, but the OpenGL functions are loaded by then.
  if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY) {
    fail_to_open(reinterpret_cast<const char*>(glewGetErrorString(result)));
  }
}

WindowEvents& events_of(GLFWwindow* window) {
  return *static_cast<WindowEvents*>(glfwGetWindowUserPointer(window));
}

}  // namespace

bool start_glfw() {
  static const bool started = glfwInit() == GLFW_TRUE && std::atexit(glfwTerminate) == 0;
  return started;
}

void Window::Closer::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Handle Window::create(int width, int height, GLFWwindow* shared_with) {
  if (!start_glfw()) fail_to_open("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, shared_with == nullptr ? GLFW_TRUE : GLFW_FALSE);
  Handle window(glfwCreateWindow(width, height, "Hashlight", nullptr, shared_with));
  if (!window) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    fail_to_open(cause);
  }
  return window;
}

Window::Window(int width, int height)
    : window_(create(width, height, nullptr)), worker_context_(create(1, 1, window_.get())) {
  glfwMakeContextCurrent(window_.get());
  glfwSwapInterval(1);
  load_opengl();
  listen();  // First: Dear ImGui passes events on to the callbacks that it finds.

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_.get(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  float scale = 1;
  glfwGetWindowContentScale(window_.get(), &scale, nullptr);
  apply_theme(scale);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Window::listen() {
  glfwSetWindowUserPointer(window_.get(), &events_);
  glfwSetKeyCallback(
      window_.get(), [](GLFWwindow* window, int key, int code, int action, int mods) {
        const char* name = action == GLFW_PRESS ? glfwGetKeyName(key, code) : nullptr;
        if (name == nullptr) return;
        events_of(window).keys.push_back(
            {name, (mods & GLFW_MOD_CONTROL) != 0, (mods & GLFW_MOD_SHIFT) != 0});
      });
  glfwSetDropCallback(window_.get(), [](GLFWwindow* window, int count, const char** paths) {
    events_of(window).dropped.assign(paths, paths + count);
  });
  glfwSetWindowCloseCallback(window_.get(),
                             [](GLFWwindow* window) { events_of(window).close_requested = true; });
}

void Window::set_title(const std::string& title) {
  glfwSetWindowTitle(window_.get(), title.c_str());
}

WindowEvents Window::wait_for_events(std::optional<double> seconds) {
  if (frames_to_settle_ > 0)
    seconds = std::min(seconds.value_or(kSettlingSeconds), kSettlingSeconds);
  const Stopwatch slept;
  seconds ? glfwWaitEventsTimeout(*seconds) : glfwWaitEvents();
  const bool woken = !seconds || slept.seconds() < *seconds;
  frames_to_settle_ = woken ? kSettlingFrames : std::max(frames_to_settle_ - 1, 0);
  return std::exchange(events_, {});
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_.get());
}

}  // namespace hashlight
