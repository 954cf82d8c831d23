// What the workbench trains, for how long, and in which slices between its frames.
#include <utility>

#include "session/live/summary.h"
#include "session/live/workbench.h"

namespace hashlight::live {
namespace {

/// A longer slice, as on a CPU, makes a drag stutter, so many times its length passes until the
/// next.
constexpr double kLongestSliceWhileMoving = 0.02;
constexpr double kPausePerLongSlice = 20;
/// While nobody watches, training is as good as unbroken, and the held-out PSNR is seldom
/// estimated.
constexpr double kUnwatchedSliceSeconds = 0.25;
constexpr int kUnwatchedSlicesPerEstimate = 20;

}  // namespace

void Workbench::apply(const command::Train& train) {
  const bool was_training = std::exchange(status_.training, train.on && status_.model->can_train);
  if (was_training && !status_.training) paused();
  if (!was_training && status_.training) ensure_budget(train.splat_budget);
}

/// A budget that is under way stays.
void Workbench::ensure_budget(const Budget& for_splats) {
  const Budget left = session_.remaining_budget();
  if (left.seconds || left.steps || session_.model().stats().progress > 0) return;
  session_.set_budget(status_.model->shows_splats ? for_splats : options_.goal);
}

void Workbench::apply(const command::SetGoal& goal) {
  options_.goal = goal.budget;
  options_.quit_when_trained = false;  // The user has taken over.
  if (status_.model->shows_field()) session_.set_budget(goal.budget);
}

void Workbench::apply(const command::Extend& extend) {
  if (!status_.model->can_train) return;
  session_.extend_budget(extend.seconds);
  status_.training = true;
}

void Workbench::apply(const command::MakeSplats& make) {
  options_.quit_when_trained = false;  // The user has taken over.
  if (!status_.model->has_splats) return make_splats(make);
  apply(command::Cancel{});
  incoming_splats_ = make;
  ask_if_unsaved(Question::kNewSplats);
}

void Workbench::make_splats(const command::MakeSplats& make) {
  options_.then_splats.reset();
  options_.is_demo = false;
  apply(command::Train{false});
  begin_job("Placing splats on the field");
  canvas_.release();
  session_.set_budget(session_.make_splats(
      {.max_splats = make.max_splats, .default_limit = make.default_limit}, make.budget));
  status_.training = true;
  if (!status_.model->shows_splats) other_monitor_ = std::move(monitor_);
  monitor_.reset();
  turn_to_other_model();
}

void Workbench::apply(const command::ShowSplats& show) {
  if (!session_.model().has_field_and_splats() || show.on == status_.model->shows_splats) return;
  apply(command::Train{false});
  canvas_.release();
  session_.show_splats(show.on);
  monitor_.swap(other_monitor_);
  turn_to_other_model();
}

void Workbench::turn_to_other_model() {
  watch_shown_model();
  if (last_look_) apply(*last_look_);
}

void Workbench::apply(const command::Configure& configure) {
  attempt([&] { session_.model().configure(configure.change); });
  // After a refusal too, which puts the widget back.
  status_.model = summarize(session_.model(), session_.serial());
}

bool Workbench::views_rest() const {
  return painter_->view_rests() && (!guest_painter_ || guest_painter_->view_rests());
}

/// On a GPU, a guest's frames have their fixed share, and training keeps the rest.
bool Workbench::yields_to_motion() const {
  return status_.model->device.backend == "cuda" ? !painter_->view_rests() : !views_rest();
}

bool Workbench::is_watched() const {
  return last_look_ || options_.guest == nullptr || options_.guest->is_watching();
}

bool Workbench::wants_slice() const {
  return training() && (!yields_to_motion() || last_slice_seconds_ < kLongestSliceWhileMoving ||
                        since_slice_.seconds() > kPausePerLongSlice * last_slice_seconds_);
}

double Workbench::slice_seconds() const {
  const Pace pace = Pace::of(status_.model->device);
  if (!is_watched()) return kUnwatchedSliceSeconds;
  if (yields_to_motion()) return pace.slice_while_moving;
  return views_rest() ? pace.slice_at_rest : guest_painter_->seconds_to_next_frame();
}

void Workbench::train_slice() {
  const bool rests = views_rest();
  const double before = status_.stats.seconds;
  status_.training = session_.train(slice_seconds());
  status_.stats = session_.model().stats();
  last_slice_seconds_ = status_.stats.seconds - before;
  since_slice_ = {};
  painter_->trained(status_.stats.seconds);
  if (guest_painter_) guest_painter_->trained(status_.stats.seconds);
  const bool may_estimate = is_watched() || ++slices_ % kUnwatchedSlicesPerEstimate == 0;
  attempt([&] { monitor_->trained(rests && may_estimate); });
  if (status_.training) {
    if (rests && autosave_seconds_) session_.autosave_every(*autosave_seconds_);
    return;
  }
  session_.set_budget({});
  if (const auto next = options_.then_splats; next && session_.serial() == 1) {
    attempt([&] { make_splats(*next); });
    status_.job.reset();
    if (status_.training) return;
  }
  status_.finished = is_unattended();
  if (!status_.finished) paused();
}

void Workbench::paused() {
  monitor_->paused();
  find_selected();  // Training has moved things into the selection and out of it.
}

}  // namespace hashlight::live
