#include "viewer/lobby.h"

#include <future>

#include "viewer/display/display_watch.h"
#include "viewer/display/window.h"
#include "viewer/panels/start_screen.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

constexpr double kLobbyPollSeconds = 0.1;

/// There is no work to save yet.
void tell_lost_display() {
  print_message({Message::Kind::kError, "hashlight: the window has lost its display"});
}

/// Returns whether the user wants to quit.
bool show_screen(Window& window, float zoom, std::optional<double> patience,
                 const std::function<void(Input&)>& draw) {
  Input input = window.wait_for_input(patience);
  window.begin_frame(zoom);
  draw(input);
  window.end_frame();
  window.swap_buffers();
  return input.close_requested || take_key(input, "Ctrl+Q");
}

}  // namespace

Lobby::Lobby(std::optional<int> width, std::optional<int> height,
             const std::filesystem::path& preferences)
    : preferences_(load_preferences(preferences)),
      window_(std::make_unique<Window>(Window::Size{width.value_or(preferences_.window_width),
                                                    height.value_or(preferences_.window_height)})) {
}

Lobby::~Lobby() = default;

std::optional<std::vector<std::filesystem::path>> Lobby::choose(const std::string& problem) {
  const DisplayWatch watch(tell_lost_display);
  StartScreen screen(preferences_, problem);
  window_->settle();
  while (!screen.choice) {
    const bool polls = screen.waits_for_desktop();
    if (show_screen(*window_, preferences_.zoom,
                    polls ? std::optional(kLobbyPollSeconds) : std::nullopt,
                    [&](Input& input) { screen.draw(input); })) {
      return std::nullopt;
    }
    if (polls != screen.waits_for_desktop()) window_->settle();
  }
  return screen.choice;
}

Lobby::Outcome Lobby::wait_for(const std::string& title,
                               const std::function<void(const OnProgress&)>& task) {
  const DisplayWatch watch(tell_lost_display);
  live::TaskWatch progress(title);
  std::atomic<bool> has_ended = false;
  std::exception_ptr failure;
  const auto thread = std::async(std::launch::async, [&] {
    try {
      task([&](std::string_view stage, double share) { progress.hear(stage, share); });
    } catch (...) {
      failure = std::current_exception();
    }
    has_ended = true;
    Window::wake();
  });
  Outcome outcome = Outcome::kDone;
  const auto draw = [&](Input& input) {
    if (loading_screen(progress.progress(), progress.is_cancelled(), input)) {
      outcome = std::max(outcome, Outcome::kCancelled);
    }
  };
  while (!has_ended) {
    if (show_screen(*window_, preferences_.zoom, kLobbyPollSeconds, draw)) {
      outcome = Outcome::kClosed;
    }
    if (outcome != Outcome::kDone) progress.cancel();
  }
  if (failure && outcome == Outcome::kDone) std::rethrow_exception(failure);
  window_->settle();
  return outcome;
}

std::unique_ptr<Window> Lobby::take_window() { return std::move(window_); }

}  // namespace hashlight::viewer
