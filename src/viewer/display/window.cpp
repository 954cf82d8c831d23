#include "viewer/display/window.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <map>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "viewer/display/opengl.h"
#include "viewer/display/theme.h"

namespace hashlight::viewer {
namespace {

constexpr int kSettlingFrames = 2;
constexpr double kTooltipSeconds = 0.5;
constexpr Window::Size kSmallestWindow{480, 320};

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

double screen_refresh_seconds() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return 1.0 / std::max(mode != nullptr ? mode->refreshRate : 0, 60);
}

/// As `Input::keys` spells it; empty for a key that has no use here.
std::string name_of_key(int key, int code) {
  // clang-format off
  static const std::map<int, std::string> names{
      {GLFW_KEY_SPACE, "Space"}, {GLFW_KEY_TAB, "Tab"}, {GLFW_KEY_ESCAPE, "Esc"},
      {GLFW_KEY_ENTER, "Enter"}, {GLFW_KEY_KP_ENTER, "Enter"}, {GLFW_KEY_DELETE, "Del"},
      {GLFW_KEY_F1, "F1"}, {GLFW_KEY_F12, "F12"}, {GLFW_KEY_LEFT, "Left"}, {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_EQUAL, "+"}, {GLFW_KEY_KP_ADD, "+"}, {GLFW_KEY_KP_SUBTRACT, "-"},
      {GLFW_KEY_LEFT_SHIFT, "Shift"}, {GLFW_KEY_RIGHT_SHIFT, "Shift"},
      {GLFW_KEY_LEFT_CONTROL, "Ctrl"}, {GLFW_KEY_RIGHT_CONTROL, "Ctrl"}};
  // clang-format on
  const char* const printed = glfwGetKeyName(key, code);
  if (printed != nullptr && *printed >= 'a' && *printed <= 'z') {
    return {static_cast<char>(std::toupper(*printed))};
  }
  if (const auto named = names.find(key); named != names.end()) return named->second;
  // GLFW numbers the printable keys by their ASCII code on a US keyboard.
  if (key > ' ' && key <= '`') return {static_cast<char>(key)};
  return {};
}

}  // namespace

bool start_glfw() {
  static const bool started = glfwInit() == GLFW_TRUE && std::atexit(glfwTerminate) == 0;
  return started;
}

void Window::Closer::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Handle Window::create(Size size, GLFWwindow* shared_with) {
  if (!start_glfw()) fail_to_open("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, shared_with == nullptr ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Hashlight");
  Handle window(glfwCreateWindow(size.width, size.height, "Hashlight", nullptr, shared_with));
  if (!window) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    fail_to_open(cause);
  }
  return window;
}

Window::Window(Size size)
    : window_(create(size, nullptr)),
      worker_context_(create({1, 1}, window_.get())),
      refresh_seconds_(screen_refresh_seconds()) {
  glfwSetWindowSizeLimits(window_.get(), std::min(size.width, kSmallestWindow.width),
                          std::min(size.height, kSmallestWindow.height), GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_.get());
  glfwSwapInterval(1);
  load_opengl();
  listen();  // First: Dear ImGui passes events on to the callbacks that it finds.

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_.get(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

Window& Window::stirred(GLFWwindow* window) {
  Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
  self.since_input_ = {};
  self.settle();
  return self;
}

void Window::listen() {
  GLFWwindow* const window = window_.get();
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int code, int action, int modifiers) {
    stirred(from).hear_key(key, code, action, modifiers);
  });
  glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
    stirred(from).input_.dropped.assign(paths, paths + count);
  });
  glfwSetWindowCloseCallback(window,
                             [](GLFWwindow* from) { stirred(from).input_.close_requested = true; });
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
    stirred(from).pointer_ = {static_cast<float>(x), static_cast<float>(y)};
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int) {
    Window& self = stirred(from);
    self.button_changes_.push_back({button, action == GLFW_PRESS, self.pointer_});
  });
  const auto stir = [](GLFWwindow* from, auto...) { stirred(from); };
  glfwSetCursorEnterCallback(window, stir);
  glfwSetScrollCallback(window, stir);
  glfwSetWindowSizeCallback(window, stir);
}

void Window::hear_key(int key, int code, int action, int modifiers) {
  const std::string name = name_of_key(key, code);
  if (name.empty() || action == GLFW_REPEAT) return;
  if (action == GLFW_RELEASE) {
    input_.held.erase(name);
    return;
  }
  if ((modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;  // Those are the desktop's.
  input_.held.insert(name);
  const bool shift = (modifiers & GLFW_MOD_SHIFT) != 0 && name != "+";
  input_.keys.push_back(fmt::format("{}{}{}", (modifiers & GLFW_MOD_CONTROL) != 0 ? "Ctrl+" : "",
                                    shift ? "Shift+" : "", name));
}

/// Dear ImGui looks at the mouse once a frame, so after a slow one it would miss where a drag
/// began, or all of it. This shows it one change a frame, at the place where that happened.
void Window::replay_buttons() {
  ImGuiIO& io = ImGui::GetIO();
  if (!button_changes_.empty()) {
    const auto [button, down, place] = button_changes_.front();
    button_changes_.pop_front();
    buttons_down_[button] = down;
    io.MousePos = {place.x, place.y};
    settle();
  }
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
    io.MouseDown[button] = buttons_down_[button];
}

float Window::pixels_per_unit() const {
  int units = 0, pixels = 0;
  glfwGetWindowSize(window_.get(), &units, nullptr);
  glfwGetFramebufferSize(window_.get(), &pixels, nullptr);
  return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
}

float Window::magnification() const {
  float scale = 1;
  glfwGetWindowContentScale(window_.get(), &scale, nullptr);
  return scale / pixels_per_unit();
}

Window::Size Window::size() const {
  Size size;
  glfwGetWindowSize(window_.get(), &size.width, &size.height);
  const auto plain = [scale = magnification()](int length) {
    return static_cast<int>(std::lround(static_cast<float>(length) / scale));
  };
  return {plain(size.width), plain(size.height)};
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
}

Input Window::wait_for_input(std::optional<double> seconds) {
  // A little short, so that where swapping waits for the screen, that sets the pace.
  std::this_thread::sleep_for(
      std::chrono::duration<double>(0.9 * refresh_seconds_ - since_frame_.seconds()));
  if (!input_.resting) {
    const double until_tooltip = kTooltipSeconds - since_input_.seconds();
    seconds = std::min(seconds.value_or(until_tooltip), until_tooltip);
  }
  if (frames_to_settle_ > 0) seconds = 0;
  frames_to_settle_ = std::max(frames_to_settle_ - 1, 0);

  if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
  const bool resting = since_input_.seconds() >= kTooltipSeconds;
  if (std::exchange(input_.resting, resting) != resting) settle();
  since_frame_ = {};
  return std::exchange(input_, {.held = input_.held, .resting = resting});
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::settle() { frames_to_settle_ = kSettlingFrames; }

void Window::begin_frame(float zoom) {
  ImGui_ImplOpenGL3_NewFrame();
  if (const float scale = zoom * magnification(); scale != theme_scale_) {
    theme_scale_ = scale;
    apply_theme(scale, pixels_per_unit());
#if IMGUI_VERSION_NUM < 19200  // Later versions update the texture themselves.
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
  }
  ImGui_ImplGlfw_NewFrame();
  replay_buttons();
  ImGui::NewFrame();
  glClearColor(kBackdropColor.x, kBackdropColor.y, kBackdropColor.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Picture Window::read_pixels() const {
  Picture picture;
  glfwGetFramebufferSize(window_.get(), &picture.width, &picture.height);
  const std::size_t width = picture.width;
  picture.pixels.resize(width * picture.height);
  for (int y = 0; y < picture.height; ++y) {
    glReadPixels(0, picture.height - 1 - y, picture.width, 1, GL_RGBA, GL_FLOAT,
                 &picture.pixels[y * width]);
  }
  return picture;
}

void Window::swap_buffers() { glfwSwapBuffers(window_.get()); }

}  // namespace hashlight::viewer
