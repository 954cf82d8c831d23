#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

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

}  // namespace

Progress::Progress(std::string task)
    : task_(std::move(task)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && shown_) static_cast<void>(std::fputs(kWipeLine, stderr));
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
  return [this](std::string_view stage, double share) { update(share, stage); };
}

}  // namespace hashlight
