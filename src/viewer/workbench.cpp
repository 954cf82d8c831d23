#include "viewer/workbench.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.h"
#include "hashlight/files.h"

namespace hashlight {
namespace {

/// Short enough to fit between two frames, long enough that a GPU seldom runs dry.
constexpr double kSliceSeconds = 0.005;
/// A longer step, as on a CPU, would make a drag stutter.
constexpr double kLongestSliceWhileMoving = 0.02;
constexpr double kPollSeconds = 0.02;
constexpr double kLossSmoothingSeconds = 0.5;

FramePlanner planner_for(const Testbed& testbed, const WorkOptions& options) {
  return {options.fast_render, testbed.device().backend == "cuda" ? 1.0 / 100 : 1.0 / 15};
}

ModelSummary summarize(const OpenModel& model, int serial) {
  const Testbed& testbed = *model.testbed;
  ModelSummary summary{.serial = serial,
                       .name = model_name(model.setup),
                       .device = testbed.device(),
                       .can_train = testbed.can_train(),
                       .framing = testbed.framing(),
                       .home_view = testbed.home_view()};
  if (const auto& scene = model.setup.scene) {
    summary.training_photos = std::ranges::count(scene->frames, Split::kTrain, &Frame::split);
    summary.held_out_photos = scene->frames.size() - summary.training_photos;
  }
  return summary;
}

}  // namespace

Workbench::Workbench(OpenModel model, WorkOptions options, Canvas& canvas)
    : options_(std::move(options)),
      canvas_(canvas),
      planner_(planner_for(*model.testbed, options_)) {
  adopt(std::move(model), options_.training);
  model_.testbed->set_budget(options_.budget);
  if (!options_.snapshot.empty()) status_.snapshot = own_snapshot_ = options_.snapshot;
}

void Workbench::obey(const Command& command) {
  try {
    std::visit([this](const auto& one) { apply(one); }, command);
  } catch (const std::exception& error) {
    show_error(error);
  }
}

bool Workbench::work(const std::function<bool()>& commands_waiting) {
  if (poll_loader()) return true;
  try {
    draw_if_due(commands_waiting);
    return wants_slice() && !train_slice();
  } catch (const std::exception& error) {
    if (options_.quit_when_trained && is_first_model()) throw;  // Nobody may be watching.
    status_.training = false;
    planner_ = planner_for(*model_.testbed, options_);  // Draws no more until the camera moves.
    show_error(error);
    return true;
  }
}

std::optional<double> Workbench::idle_seconds() const {
  if (wants_slice()) return 0;
  if (training() || loader_) return kPollSeconds;
  if (const auto plan = planner_.next(false)) return plan->due - clock_.seconds();
  return std::nullopt;
}

std::unique_ptr<Testbed> Workbench::take_first_testbed() {
  return is_first_model() ? std::move(model_.testbed) : nullptr;
}

void Workbench::apply(const command::Look& look) { planner_.look(look.camera, clock_.seconds()); }

void Workbench::apply(const command::Train& train) {
  status_.training = train.on && status_.model.can_train;
}

void Workbench::apply(const command::Save& save) {
  if (save.file.empty()) fail("the snapshot has no name; type one under Snapshot");
  check_snapshot_writable(save.file);
  std::error_code missing;
  if (std::filesystem::is_regular_file(save.file) &&
      !std::filesystem::equivalent(save.file, own_snapshot_, missing)) {
    fail("{}: exists already; choose another name", save.file.string());
  }
  model_.testbed->save_snapshot(save.file, options_.with_optimizer);
  fmt::print("saved {}\n", save.file.string());
  own_snapshot_ = save.file;
  status_.saved_step = status_.stats.step;
  status_.unsaved = false;
  status_.error.clear();
  proceed(status_.question);
}

void Workbench::apply(const command::Open& open) {
  if (open.files.empty()) return;
  apply(command::Cancel{});
  status_.error.clear();
  loader_.emplace(open.files, model_.setup, options_.scene);
}

void Workbench::apply(const command::Quit&) {
  apply(command::Cancel{});
  if (is_first_model() && !options_.snapshot.empty()) return proceed(Question::kQuit);
  ask_if_unsaved(Question::kQuit);
}

void Workbench::apply(const command::Discard&) { proceed(status_.question); }

void Workbench::apply(const command::Cancel&) {
  status_.question = Question::kNone;
  status_.loading.reset();
  incoming_.reset();
  loader_.reset();
}

void Workbench::apply(const command::DismissError&) { status_.error.clear(); }

void Workbench::adopt(OpenModel model, bool training) {
  model_ = std::move(model);
  const Testbed& testbed = *model_.testbed;
  const ModelSummary summary = summarize(model_, status_.model.serial + 1);
  status_ = {};
  status_.model = summary;
  status_.training = training && summary.can_train;
  status_.stats = testbed.stats();
  status_.snapshot = unused_snapshot_path(summary.name);
  own_snapshot_.clear();
  planner_ = planner_for(testbed, options_);
}

bool Workbench::poll_loader() {
  if (!loader_) return false;
  const bool just_started = !status_.loading;
  status_.loading = loader_->progress();
  if (!loader_->ready()) return just_started;
  status_.loading.reset();
  try {
    const TestbedSetup setup = loader_->take();
    incoming_ = {setup, std::make_unique<Testbed>(setup)};
    ask_if_unsaved(Question::kReplace);
  } catch (const std::exception& error) {
    show_error(error);
  }
  loader_.reset();
  return true;
}

void Workbench::draw_if_due(const std::function<bool()>& commands_waiting) {
  const auto plan = planner_.next(training());
  if (!plan || plan->due > clock_.seconds()) return;
  const Stopwatch cost;
  const auto interrupted = [&] { return commands_waiting() || (loader_ && loader_->ready()); };
  if (!canvas_.paint(*model_.testbed, plan->request, interrupted)) return;
  const Intrinsics& size = plan->request.camera.intrinsics;
  status_.frame = {size.width, size.height, cost.seconds()};
  planner_.drawn(*plan, status_.frame.seconds, clock_.seconds());
}

bool Workbench::wants_slice() const {
  return training() && (last_slice_seconds_ < kLongestSliceWhileMoving ||
                        planner_.camera_rests(clock_.seconds()));
}

bool Workbench::train_slice() {
  Testbed& testbed = *model_.testbed;
  const double before = status_.stats.seconds;
  status_.training = testbed.train(kSliceSeconds);
  status_.stats = testbed.stats();
  status_.unsaved = true;
  last_slice_seconds_ = status_.stats.seconds - before;
  planner_.trained(status_.stats.seconds);

  const double kept =
      status_.smooth_loss > 0 ? std::exp(-last_slice_seconds_ / kLossSmoothingSeconds) : 0;
  status_.smooth_loss = std::lerp(double{status_.stats.batch.loss}, status_.smooth_loss, kept);

  if (!status_.training) {
    testbed.set_budget({});
    status_.finished = options_.quit_when_trained;
    if (status_.finished && options_.snapshot.empty()) {
      // Nobody is asked about the unsaved training, so it is kept.
      apply(command::Save{unused_snapshot_path(status_.model.name)});
    }
  }
  return status_.training;
}

void Workbench::ask_if_unsaved(Question question) {
  status_.error.clear();  // The dialog shows only why its own save fails.
  status_.question = question;
  if (!status_.unsaved) proceed(question);
}

void Workbench::proceed(Question question) {
  status_.question = Question::kNone;
  if (question == Question::kQuit) status_.finished = true;
  if (question == Question::kReplace) {
    canvas_.release();
    const bool training = incoming_->setup.snapshot.empty();
    adopt(*std::exchange(incoming_, std::nullopt), training);
  }
}

void Workbench::show_error(const std::exception& error) {
  if (status_.error == error.what()) return;
  status_.error = error.what();
  fmt::print(stderr, "{}\n", status_.error);
}

}  // namespace hashlight
