// The workbench's loop, its view, and its jobs and edits.
#include "session/live/workbench.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "camera/world_frame.h"
#include "session/live/summary.h"

namespace hashlight::live {
namespace {

constexpr double kPollSeconds = 0.02;
constexpr double kInterruptPollSeconds = 0.2;
/// A guest does not wake the worker.
constexpr double kGuestPollSeconds = 0.005;

struct JobCancelled : std::exception {};

}  // namespace

Workbench::Workbench(Session& session, WorkOptions options, Canvas& canvas, Post& post)
    : session_(session), options_(std::move(options)), canvas_(canvas), post_(post) {
  meet_model(options_.training);
  session_.set_budget(options_.budget);
  if (status_.training) ensure_budget({});
  status_.own_file = options_.snapshot;
  publish();
  earlier_listener_ =
      session_.redirect_messages([this](const Message& message) { post_.tell_message(message); });
  session_.tell_warnings();
}

Workbench::~Workbench() { session_.redirect_messages(earlier_listener_); }

void Workbench::work() {
  post_.fetch(idle_seconds());
  if (is_interrupted()) session_.end_interrupted();
  while (const auto command = post_.next()) {
    attempt([&] { std::visit([this](const auto& one) { apply(one); }, *command); });
    status_.job.reset();
    if (status_.finished || must_stop()) return;
  }
  attempt([this] { poll_loader(); });
  update_asset_view();
  publish();
  attempt([this] {
    const auto interrupted = [this] {
      return post_.has_new_commands() || (loader_ && loader_->ready()) || must_stop();
    };
    painter_->paint(training(), interrupted);
    if (guest_painter_) guest_painter_->paint(training(), interrupted);
  });
  publish();
  if (!wants_slice()) return;
  try {
    train_slice();
  } catch (const std::exception& error) {
    if (is_unattended()) throw;
    status_.training = false;
    post_.tell_error(error);
  }
  publish();
}

void Workbench::apply(const command::Look& look) {
  last_look_ = look;
  // The front end may not have heard yet that another kind of model is shown.
  RenderMode& mode = last_look_->view.options.mode;
  if (only_a_field_has(mode) && !status_.model->shows_field()) mode = RenderMode::kColor;
  command::Look shown = *last_look_;
  if (asset_view_.model() != nullptr) {
    shown.view.options.mode = RenderMode::kColor;
    shown.view.photo.reset();  // Only the field knows how its camera was refined.
  }
  painter_->look(shown);
}

void Workbench::apply(const command::Run& run) {
  if (run.model != session_.serial()) return;
  job::Answer answer = session_.run(run.job, begin_job(title_of(run.job)));
  if (run.reply) return run.reply->set_value(std::move(answer));
  post_.tell(event::Done{std::move(answer), run.model});
  if (const auto* const write = std::get_if<job::WriteAsset>(&run.job))
    asset_exported(*write->asset);
}

void Workbench::apply(const command::Change& change) {
  if (change.model != session_.serial()) return;
  const bool only_selects = std::holds_alternative<edit::Select>(change.edit);
  if (!only_selects) options_.is_demo = false;
  session_.apply(change.edit, begin_job(title_of(change.edit)));
  if (status_.model->frame != session_.model().frame()) follow_frame();
  if (!only_selects) edited();
  if (!std::holds_alternative<edit::Crop>(change.edit)) find_selected();
}

void Workbench::find_selected() {
  status_.selected.reset();
  if (session_.selection().empty()) return;
  status_.selected =
      std::make_shared<Selected>(Selected::of(session_.selection(), session_.model()));
}

/// Until the front end has heard of the new frame, its last view shows the same as before.
void Workbench::follow_frame() {
  const Similarity move =
      session_.model().frame().from_dataset * inverse(status_.model->frame.from_dataset);
  status_.model = summarize(session_.model(), session_.serial());
  match_asset_to_frame();
  if (!last_look_) return;
  ViewRequest view = last_look_->view;
  view.camera = moved(view.camera, move);
  apply(command::Look{view});
}

/// It came too late: a running job picks it out of the line itself.
void Workbench::apply(const command::CancelJob&) {}

void Workbench::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const ModelLost&) {
    throw;
  } catch (const JobCancelled&) {
    post_.tell_message({Message::Kind::kResult, "cancelled"});
  } catch (const std::exception& error) {
    post_.tell_error(error);
  }
}

std::optional<double> Workbench::idle_seconds() const {
  if (wants_slice() || is_interrupted()) return 0;
  if (options_.guest != nullptr && options_.guest->is_watching()) return kGuestPollSeconds;
  if (training() || loader_) return kPollSeconds;
  const std::optional<double> until_frame = painter_->idle_seconds();
  if (!options_.is_interrupted && options_.guest == nullptr) return until_frame;
  return std::min(until_frame.value_or(kInterruptPollSeconds), kInterruptPollSeconds);
}

void Workbench::publish() {
  status_.is_untouched_demo = options_.is_demo;
  status_.unsaved = session_.unsaved() && !options_.is_demo;
  status_.budget_left = session_.remaining_budget();
  status_.seconds_left = session_.seconds_left();
  status_.steps_to_undo = session_.steps_to_undo();
  const auto* const splats = session_.model().as<SplatModel>();
  status_.splats = splats != nullptr ? splats->count() : 0;
  status_.crop = session_.model().renderable().crop();
  status_.frame = painter_->shown();
  status_.curves = monitor_->curves();
  post_.publish(status_);
}

/// Shows the title, if there is one, and returns the job's listener.
OnProgress Workbench::begin_job(const std::string& title) {
  if (title.empty()) return {};
  status_.job = {title};
  publish();
  return [this, watch = std::make_shared<TaskWatch>(title), worker = std::this_thread::get_id()](
             std::string_view stage, double share) {
    // While another thread reports, the job's own may be using the model.
    if (std::this_thread::get_id() != worker) return;
    watch->hear(stage, share);
    status_.job = watch->progress();
    attend_during_job();
  };
}

/// Keeps the view alive. All other commands wait until the job is over.
void Workbench::attend_during_job() {
  post_.fetch(0);
  if (post_.pick<command::CancelJob>() || must_stop()) throw JobCancelled();
  while (const auto look = post_.pick<command::Look>()) apply(*look);
  while (const auto show = post_.pick<command::ShowAsset>()) apply(*show);
  update_asset_view();
  attempt([this] {
    const auto interrupted = [this] { return post_.has_new_commands() || must_stop(); };
    // With one path a pixel an asset is mostly noise, and a GPU can afford more.
    const bool smooths = asset_view_.model() != nullptr && status_.model->device.backend == "cuda";
    painter_->paint_roughly(interrupted, smooths ? FramePlanner::kAntiAliased - 1 : 0);
    if (guest_painter_) guest_painter_->paint_roughly(interrupted);
  });
  publish();
}

void Workbench::meet_model(bool training) {
  status_ = {.training = training && session_.model().can_train()};
  kept_ = {};
  asset_view_.set_asset(nullptr);
  watch_model();
}

void Workbench::watch_model() {
  monitor_.reset();
  other_monitor_.reset();
  watch_shown_model();
}

void Workbench::watch_shown_model() {
  status_.model = summarize(session_.model(), session_.serial());
  status_.stats = session_.model().stats();
  renew_painter();
  if (options_.guest != nullptr) guest_painter_.emplace(session_.model(), *options_.guest);
  attempt([this] { find_selected(); });
  if (monitor_) return;
  monitor_ = std::make_unique<Monitor>(session_.model(), options_.background);
  if (!status_.training) attempt([this] { monitor_->paused(); });
}

void Workbench::edited() {
  painter_->edited();
  if (guest_painter_) guest_painter_->edited();
}

}  // namespace hashlight::live
