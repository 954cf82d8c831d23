// Measures the real window. docs/viewer.md describes the figures.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/fail.h"
#include "viewer/display/window.h"
#include "viewer/viewer.h"

namespace hashlight::viewer {
namespace {

/// In heights of the view a second: a turn takes four seconds.
constexpr double kOrbitSpeed = 0.5;
/// As the command line trains.
constexpr double kHeadlessSliceSeconds = 0.25;

struct BenchSettings {
  std::string scene;
  std::map<std::string, std::string> values{
      {"rest", "3"},    {"orbit", "4"},     {"width", "1920"}, {"height", "1080"},
      {"holdout", "0"}, {"downscale", "1"}, {"hover", "0"},    {"screenshot", ""}};

  explicit BenchSettings(const std::vector<std::string>& words) {
    std::string usage = "usage: hashlight_viewer_bench SCENE";
    for (const auto& [name, value] : values) usage += fmt::format(" [{}={}]", name, value);
    if (words.empty()) fail("{}", usage);
    scene = words.front();
    for (const std::string& word : std::span(words).subspan(1)) {
      const std::size_t sign = word.find('=');
      if (sign == std::string::npos || !values.contains(word.substr(0, sign))) fail("{}", usage);
      values[word.substr(0, sign)] = word.substr(sign + 1);
    }
  }

  double seconds(const char* name) const { return std::stod(values.at(name)); }
  int whole(const char* name) const { return std::stoi(values.at(name)); }
};

std::string percentiles(std::vector<double> seconds) {
  if (seconds.empty()) return "none";
  std::ranges::sort(seconds);
  const auto at = [&](double share) {
    return 1e3 * seconds[static_cast<std::size_t>(std::ceil(share * std::ssize(seconds))) - 1];
  };
  return fmt::format("median {:.2f} ms, p90 {:.2f}, p99 {:.2f}, most {:.2f}, of {}", at(0.5),
                     at(0.9), at(0.99), at(1), seconds.size());
}

/// The frames that answered a movement, as the worker's thread tells them.
class AnswerLog {
 public:
  void hear(const ShownFrame& frame, double lag) {
    const std::scoped_lock lock(mutex_);
    answers_.emplace_back(frame, lag);
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    answers_.clear();
  }

  void print() {
    const std::scoped_lock lock(mutex_);
    std::vector<double> lags, costs;
    std::map<std::pair<int, int>, int> sizes;
    for (const auto& [frame, lag] : answers_) {
      lags.push_back(lag);
      costs.push_back(frame.seconds);
      ++sizes[{frame.width, frame.height}];
    }
    fmt::print("  from movement to frame: {}\n  of that, rendering: {}\n", percentiles(lags),
               percentiles(costs));
    for (const auto& [size, count] : sizes) {
      fmt::print("  {} frames of {}x{}\n", count, size.first, size.second);
    }
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<ShownFrame, double>> answers_;
};

/// A stretch of training, and how good the model was after it.
struct Stint {
  std::int64_t first_step = 0, last_step = 0;
  double seconds = 0;
  std::optional<double> psnr;

  double speed() const { return static_cast<double>(last_step - first_step) / seconds; }
};

std::optional<double> held_out_psnr(Testbed& testbed, const Scene& scene) {
  std::vector<View> views;
  for (const Frame* frame : held_out_frames(scene)) {
    views.push_back({frame->image, frame->camera, &frame->photo});
  }
  if (views.empty()) return std::nullopt;
  return evaluate(testbed, views, {kFastRender}).mean.psnr;
}

/// Shows frames, which is how the worker's news arrives. Throws if that is of a failure.
void show_until(Viewer& viewer, const std::function<bool()>& done) {
  for (;; viewer.show_frame()) {
    const Controls& controls = viewer.controls();
    if (controls.notice && controls.notice->is_error) fail("{}", controls.notice->text);
    if (controls.work.status().finished) fail("the window's work has ended");
    if (done()) return;
  }
}

enum class Mouse : std::uint8_t { kResting, kHovering, kOrbiting };

Stint train_in_window(Viewer& viewer, double seconds, Mouse mouse) {
  const bool orbiting = mouse == Mouse::kOrbiting;
  const char* const name = mouse == Mouse::kResting ? "at rest"
                           : orbiting               ? "orbiting"
                                                    : "hovering";
  Controls& controls = viewer.controls();
  const WorkerStatus& status = controls.work.status();
  Window::wake();
  viewer.show_frame();  // For a fresh status.
  Stint stint{status.stats.step};
  std::vector<double> interface;
  const Stopwatch clock;
  for (double now = 0; now < seconds;) {
    const double before = std::exchange(now, clock.seconds());
    if (orbiting) controls.navigation.turn({static_cast<float>(kOrbitSpeed * (now - before)), 0});
    if (mouse != Mouse::kResting) Window::wake();  // As the mouse would.
    interface.push_back(viewer.show_frame());
  }
  const ShownFrame frame = status.frame;
  stint.seconds = clock.seconds();
  stint.last_step = status.stats.step;
  fmt::print("{}: {:.1f} steps a second; the last frame has {}x{} pixels of {} samples\n", name,
             stint.speed(), frame.width, frame.height, frame.samples_per_pixel);
  fmt::print("  interface: {:.1f} frames a second, {}\n",
             static_cast<double>(interface.size()) / stint.seconds, percentiles(interface));
  return stint;
}

Stint measure_window(const TestbedSetup& setup, const BenchSettings& settings) {
  AnswerLog answers;
  ViewerOptions options{.width = settings.whole("width"), .height = settings.whole("height")};
  options.work.on_answer = [&](const ShownFrame& frame, double lag) { answers.hear(frame, lag); };
  Session session(OpenModel(setup), {});
  fmt::print("{} on {}, in a window of {}x{}\n", settings.scene,
             session.model().renderable().device().name, *options.width, *options.height);

  Viewer viewer(session, options);
  live::WorkerLink& work = viewer.controls().work;
  // The first step and the first frame load kernels, which is no part of either speed.
  show_until(viewer, [&] { return work.status().frame.width > 0 && work.status().stats.step > 0; });
  Stint at_rest = train_in_window(viewer, settings.seconds("rest"), Mouse::kResting);
  work.send(command::Train{false});
  if (work.model().held_out_photos > 0) {
    work.start(job::Evaluate{.render = kFastRender});
    show_until(viewer, [&] {
      return viewer.controls().notice && viewer.controls().notice->text.starts_with("PSNR");
    });
    at_rest.psnr = session.report().evaluation.mean.psnr;  // The worker writes it no more.
  }

  if (const std::string& file = settings.values.at("screenshot"); !file.empty()) {
    show_until(viewer, [&] { return work.status().frame.samples_per_pixel > 1; });
    Picture picture;
    Window::wake();
    viewer.show_frame(&picture);
    save_png(file, picture, {});
  }

  // Once it trains again, no frame of the pause is left to hold up the first movement.
  work.send(command::Train{true});
  show_until(viewer, [&] {
    return work.status().training && work.status().stats.step > at_rest.last_step + 1;
  });
  answers.clear();
  train_in_window(viewer, settings.seconds("orbit"), Mouse::kOrbiting);
  answers.print();
  if (settings.seconds("hover") > 0)
    train_in_window(viewer, settings.seconds("hover"), Mouse::kHovering);
  return at_rest;
}

/// The same steps as `like`, as `--no-gui --n_steps` takes them.
Stint train_headless(const TestbedSetup& setup, const Stint& like) {
  Testbed testbed(setup);
  testbed.set_budget({.steps = like.last_step});
  while (testbed.stats().step < like.first_step) testbed.train(0);
  Stint stint{testbed.stats().step, like.last_step};
  const Stopwatch clock;
  while (testbed.train(kHeadlessSliceSeconds)) continue;
  stint.seconds = clock.seconds();
  stint.psnr = held_out_psnr(testbed, *setup.scene);
  return stint;
}

void benchmark(const BenchSettings& settings) {
  const SceneOptions loading{.downscale = settings.whole("downscale"),
                             .holdout = settings.whole("holdout")};
  const TestbedSetup setup{.scene =
                               std::make_shared<const Scene>(open_scene(settings.scene, loading))};
  const Stint window = measure_window(setup, settings);
  const Stint headless = train_headless(setup, window);
  fmt::print("headless: {:.1f} steps a second, of which the window at rest keeps {:.1f}%\n",
             headless.speed(), 100 * window.speed() / headless.speed());
  if (window.psnr && headless.psnr) {
    fmt::print("held-out PSNR after {} steps: {:.2f} dB in the window, {:.2f} dB headless\n",
               window.last_step, *window.psnr, *headless.psnr);
  }
}

}  // namespace
}  // namespace hashlight::viewer

int main(int count, char** words) try {
  // What was measured before a failure still reaches a log.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ));
  hashlight::viewer::benchmark(hashlight::viewer::BenchSettings({words + 1, words + count}));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
