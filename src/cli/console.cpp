#include "cli/console.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <utility>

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

bool& bar_is_shown() {
  static bool shown = false;
  return shown;
}

void wipe_bar() {
  if (std::exchange(bar_is_shown(), false)) static_cast<void>(std::fputs(kWipeLine, stderr));
}

/// What a signal handler may touch.
struct Interrupt {
  std::atomic<int> signal = 0;
  std::atomic<std::time_t> second = 0;
};

Interrupt& pending_interrupt() {
  static constinit Interrupt interrupt;
  return interrupt;
}

void end_by_signal(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

/// `timeout` sends its signal twice at once, so only a later one shows impatience.
void remember_signal(int signal) {
  Interrupt& interrupt = pending_interrupt();
  const std::time_t now = std::time(nullptr);
  if (interrupt.signal == 0) interrupt.second = now;
  if (now > interrupt.second + 1) end_by_signal(signal);
  interrupt.signal = signal;
}

/// Leaves alone a signal that the program was told to ignore.
void on_interrupt(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

ProgressRelay& progress_relay() {
  static ProgressRelay relay;
  return relay;
}

}  // namespace

void show_message(const Message& message) {
  wipe_bar();
  print_message(message);
}

void survive_failed_writes() {
  // Unlike an ignored signal, a handler is not handed down to the programs that this one starts.
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) {};
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
  // The next file to be opened would take a closed stream's number, and receive its messages.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

InterruptGuard::InterruptGuard() { on_interrupt(remember_signal); }

InterruptGuard::~InterruptGuard() { on_interrupt(SIG_DFL); }

bool was_interrupted() { return pending_interrupt().signal != 0; }

void stop_if_interrupted() {
  if (was_interrupted()) throw Error("interrupted");
}

void obey_interrupt() {
  if (was_interrupted()) end_by_signal(pending_interrupt().signal);
}

std::string describe_training(const TrainingStats& stats) {
  return fmt::format("step {}, {:.1f} s, loss {:.5f}", stats.step, stats.seconds, stats.batch.loss);
}

void relay_progress(ProgressRelay relay) { progress_relay() = std::move(relay); }

Progress::Progress(std::string task)
    : task_(std::move(task)), on_terminal_(isatty(STDERR_FILENO) != 0) {
  if (!task_.empty())
    task_[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(task_[0])));
}

Progress::~Progress() { wipe_bar(); }

void Progress::update(double share, std::string_view detail) {
  if (progress_relay()) progress_relay()(task_, detail, share);
  if (since_shown_.seconds() < (on_terminal_ ? kSecondsBetweenBars : kSecondsBetweenLines)) return;
  since_shown_ = {};
  const double percent = 100 * std::clamp(share, 0.0, 1.0);
  if (on_terminal_) {
    const std::string line =
        fmt::format("{}{} {} {:3.0f}%  {}", kWipeLine, task_, bar(share), percent, detail);
    static_cast<void>(std::fputs(line.c_str(), stderr));
    bar_is_shown() = true;
  } else {
    note("{} {:.0f}%: {}", task_, percent, detail);
  }
}

OnProgress Progress::listener() {
  return [this](std::string_view stage, double share) {
    stop_if_interrupted();
    update(share, stage);
  };
}

}  // namespace hashlight
