#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "hashlight/error.h"

namespace hashlight {
namespace {

constexpr double kSecondsBetweenBars = 0.1;
constexpr double kSecondsBetweenLines = 5;
constexpr int kBarCells = 20;
constexpr const char* kWipeLine = "\r\x1b[K";

std::string bar(double share) {
  std::string cells;
  for (int cell = 1; cell <= kBarCells; ++cell) cells += cell <= share * kBarCells ? "█" : "░";
  return cells;
}

std::atomic<int>& pending_signal() {
  static constinit std::atomic<int> signal = 0;
  return signal;
}

/// Leaves alone a signal that the program was told to ignore.
void on_interrupt(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

InterruptGuard::InterruptGuard() {
  on_interrupt([](int signal) { pending_signal() = signal; });
}

InterruptGuard::~InterruptGuard() {
  on_interrupt(SIG_DFL);
  if (pending_signal() != 0) static_cast<void>(std::raise(pending_signal()));
}

Progress::Progress(std::string task)
    : task_(std::move(task)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { wipe(); }

void Progress::wipe() {
  if (on_terminal_ && shown_) static_cast<void>(std::fputs(kWipeLine, stderr));
  shown_ = false;
}

void Progress::update(double share, std::string_view detail) {
  if (since_shown_.seconds() < (on_terminal_ ? kSecondsBetweenBars : kSecondsBetweenLines)) return;
  since_shown_ = {};
  shown_ = true;
  const double percent = 100 * std::clamp(share, 0.0, 1.0);
  if (on_terminal_) {
    fmt::print(stderr, "{}{} {} {:3.0f}%  {}", kWipeLine, task_, bar(share), percent, detail);
  } else {
    note("{} {:.0f}%: {}", task_, percent, detail);
  }
}

OnProgress Progress::listener() {
  return [this](std::string_view stage, double share) {
    if (pending_signal() != 0) throw Error("interrupted");
    update(share, stage);
  };
}

}  // namespace hashlight
