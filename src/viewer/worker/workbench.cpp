#include "viewer/worker/workbench.h"

#include <thread>
#include <utility>

#include "core/fail.h"
#include "hashlight/files.h"
#include "session/saving.h"

namespace hashlight::viewer {
namespace {

/// A longer slice, as on a CPU, makes a drag stutter, so many times its length passes until the
/// next.
constexpr double kLongestSliceWhileMoving = 0.02;
constexpr double kPausePerLongSlice = 20;
constexpr double kPollSeconds = 0.02;

struct JobCancelled : std::exception {};

}  // namespace

Workbench::Workbench(OpenModel model, WorkOptions options, Canvas& canvas, Post& post)
    : options_(std::move(options)), canvas_(canvas), post_(post) {
  adopt(std::move(model), options_.training);
  model_.testbed->set_budget(options_.budget);
  status_.own_file = options_.snapshot;
  publish();
}

void Workbench::work() {
  post_.fetch(idle_seconds());
  while (const auto command = post_.next()) {
    attempt([&] { std::visit([this](const auto& one) { apply(one); }, *command); });
    if (status_.finished) return;
  }
  attempt([this] { poll_loader(); });
  publish();
  attempt([this] {
    painter_->paint(training(),
                    [this] { return post_.has_new_commands() || (loader_ && loader_->ready()); });
  });
  publish();
  if (!wants_slice()) return;
  try {
    train_slice();
  } catch (const std::exception& error) {
    if (options_.quit_when_trained && is_first_model()) throw;  // Nobody may be watching.
    status_.training = false;
    post_.tell_error(error);
  }
  publish();
}

std::unique_ptr<Testbed> Workbench::take_first_testbed() {
  return is_first_model() ? std::move(model_.testbed) : nullptr;
}

void Workbench::apply(const command::Look& look) { painter_->look(look); }

void Workbench::apply(const command::Train& train) {
  const bool was_training = std::exchange(status_.training, train.on && status_.model->can_train);
  if (was_training && !status_.training) monitor_->paused();
}

void Workbench::apply(const command::Configure& configure) {
  attempt([&] {
    model_.testbed->configure({configure.change});
    model_.setup.overrides.push_back(configure.change);
  });
  // After a refusal too, which puts the widget back.
  status_.model = summarize(model_, status_.model->serial);
}

void Workbench::apply(const command::Run& run) {
  if (run.model != status_.model->serial) return;
  if (!run.name.empty()) {
    status_.job = {run.name};
    publish();
  }
  const auto progress = [this, worker = std::this_thread::get_id()](std::string_view stage,
                                                                    double share) {
    // While another thread reports, the job's own may be using the testbed.
    if (!status_.job || std::this_thread::get_id() != worker) return;
    status_.job = {status_.job->name, std::string(stage), static_cast<float>(share)};
    attend_during_job();
  };
  attempt([&] {
    const std::string result = run.work(*model_.testbed, progress);
    if (!result.empty()) post_.tell_result(result);
    if (run.then) post_.tell(event::Done{run.then, run.model});
  });
  status_.job.reset();
  if (!run.edits) return;
  status_.unsaved = true;
  painter_->edited();
}

/// It came too late: a running job picks it out of the line itself.
void Workbench::apply(const command::CancelJob&) {}

void Workbench::apply(const command::Save& save) {
  const std::string& name = status_.model->name;
  const std::filesystem::path planned = save.file.empty() ? unused_snapshot_path(name) : save.file;
  check_snapshot_writable(planned);
  status_.job = {"Saving " + planned.filename().string()};
  publish();
  status_.job.reset();
  const std::filesystem::path file =
      save_or_name_snapshot(*model_.testbed, save.file, name, save.with_optimizer);
  tell_warnings();
  post_.tell_result("saved " + file.string());
  post_.tell(event::Saved{file, model_.setup.scene ? model_.setup.scene->source : ""});
  status_.own_file = file;
  status_.unsaved = false;
  autosave_->forget(*model_.testbed);
  proceed(status_.question);
}

void Workbench::apply(const command::SetAutosave& autosave) {
  autosave_seconds_ = autosave.seconds;
}

void Workbench::apply(const command::Open& open) {
  if (open.files.empty()) return;
  apply(command::Cancel{});
  loader_.emplace(open, model_.setup, options_.capture);
}

void Workbench::apply(const command::Restart& restart) {
  apply(command::Cancel{});
  TestbedSetup setup = model_.setup;
  if (!setup.scene) fail("{}: has no photos to train on; open its scene", status_.model->name);
  setup.snapshot.clear();
  setup.network = restart.network.value_or(setup.network);
  setup.overrides.insert(setup.overrides.end(), restart.changes.begin(), restart.changes.end());
  incoming_ = {{setup, std::make_unique<Testbed>(setup)}, {}};
  ask_if_unsaved(Question::kRestart);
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

void Workbench::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const JobCancelled&) {
    post_.tell_result("cancelled");
  } catch (const std::exception& error) {
    post_.tell_error(error);
  }
}

std::optional<double> Workbench::idle_seconds() const {
  if (wants_slice()) return 0;
  if (training() || loader_) return kPollSeconds;
  return painter_->idle_seconds();
}

void Workbench::publish() {
  status_.frame = painter_->shown();
  status_.curves = monitor_->curves();
  post_.publish(status_);
}

/// Keeps the view alive. All other commands wait until the job is over.
void Workbench::attend_during_job() {
  post_.fetch(0);
  if (post_.pick<command::CancelJob>()) throw JobCancelled();
  while (const auto look = post_.pick<command::Look>()) apply(*look);
  attempt([this] { painter_->paint_roughly([this] { return post_.has_new_commands(); }); });
  publish();
}

void Workbench::adopt(OpenModel model, bool training) {
  const int serial = status_.model ? status_.model->serial + 1 : 1;
  status_ = {.model = summarize(model, serial), .stats = model.testbed->stats()};
  status_.training = training && status_.model->can_train;
  model_ = std::move(model);
  painter_.emplace(*model_.testbed, canvas_, options_.on_answer);
  monitor_.emplace(*model_.testbed, model_.setup.scene.get(), options_.background);
  autosave_.emplace(options_.autosave_folder, status_.model->name);
  if (!status_.training) monitor_->paused();
}

void Workbench::poll_loader() {
  if (!loader_) return;
  status_.loading = loader_->progress();
  if (!loader_->ready()) return;
  attempt([this] {
    const auto [setup, camera_path] = loader_->take();
    if (!setup) return post_.tell(event::PathFound{camera_path});
    publish();  // Building the model takes a while too.
    incoming_ = {{*setup, std::make_unique<Testbed>(*setup)}, camera_path};
    ask_if_unsaved(Question::kReplace);
  });
  status_.loading.reset();
  loader_.reset();
}

bool Workbench::wants_slice() const {
  return training() && (painter_->view_rests() || last_slice_seconds_ < kLongestSliceWhileMoving ||
                        since_slice_.seconds() > kPausePerLongSlice * last_slice_seconds_);
}

void Workbench::train_slice() {
  Testbed& testbed = *model_.testbed;
  const Pace pace = Pace::of(testbed.device());
  const bool rests = painter_->view_rests();
  const double before = status_.stats.seconds;
  status_.training = testbed.train(rests ? pace.slice_at_rest : pace.slice_while_moving);
  tell_warnings();
  status_.stats = testbed.stats();
  status_.unsaved = true;
  last_slice_seconds_ = status_.stats.seconds - before;
  since_slice_ = {};
  painter_->trained(status_.stats.seconds);
  monitor_->trained(rests);
  if (!status_.training) return end_budget();
  if (rests) attempt([&] { autosave_->keep(testbed, autosave_seconds_); });
}

void Workbench::tell_warnings() {
  for (const std::string& line : model_.testbed->take_warnings()) post_.tell_error(Error(line));
}

void Workbench::end_budget() {
  model_.testbed->set_budget({});
  monitor_->paused();
  if (!options_.quit_when_trained) return;
  // Nobody is asked about the unsaved training, so it is kept.
  if (options_.snapshot.empty()) apply(command::Save{{}, options_.with_optimizer});
  proceed(Question::kQuit);
}

void Workbench::ask_if_unsaved(Question question) {
  status_.question = question;
  if (!status_.unsaved) proceed(question);
}

void Workbench::proceed(Question question) {
  status_.question = Question::kNone;
  if (question == Question::kNone) return;
  autosave_->forget(*model_.testbed);
  status_.finished = question == Question::kQuit;
  if (status_.finished) return;

  canvas_.release();
  auto [model, camera_path] = *std::exchange(incoming_, std::nullopt);
  const bool training = model.setup.snapshot.empty();
  adopt(std::move(model), training);
  if (!camera_path.empty()) post_.tell(event::PathFound{camera_path});
}

}  // namespace hashlight::viewer
