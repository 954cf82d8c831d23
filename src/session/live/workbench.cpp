#include "session/live/workbench.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "camera/world_frame.h"
#include "core/fail.h"
#include "hashlight/mesh_model.h"
#include "session/live/summary.h"

namespace hashlight::live {
namespace {

/// A longer slice, as on a CPU, makes a drag stutter, so many times its length passes until the
/// next.
constexpr double kLongestSliceWhileMoving = 0.02;
constexpr double kPausePerLongSlice = 20;
constexpr double kPollSeconds = 0.02;
constexpr double kInterruptPollSeconds = 0.2;
/// A guest does not wake the worker.
constexpr double kGuestPollSeconds = 0.005;
/// While nobody watches, training is as good as unbroken, and the held-out PSNR is seldom
/// estimated.
constexpr double kUnwatchedSliceSeconds = 0.25;
constexpr int kUnwatchedSlicesPerEstimate = 20;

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
  painter_->look(*last_look_);
}

void Workbench::apply(const command::Train& train) {
  const bool was_training = std::exchange(status_.training, train.on && status_.model->can_train);
  if (was_training && !status_.training) monitor_->paused();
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
  const Stopwatch start;
  session_.make_splats({.max_splats = make.max_splats, .default_limit = make.default_limit});
  session_.set_budget(after(make.budget, start.seconds()));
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

void Workbench::apply(const command::Run& run) {
  if (run.model != session_.serial()) return;
  job::Answer answer = session_.run(run.job, begin_job(title_of(run.job)));
  if (run.reply) return run.reply->set_value(std::move(answer));
  post_.tell(event::Done{std::move(answer), run.model});
}

void Workbench::apply(const command::Change& change) {
  if (change.model != session_.serial()) return;
  options_.is_demo = false;
  session_.apply(change.edit, begin_job(title_of(change.edit)));
  if (status_.model->frame != session_.model().frame()) follow_frame();
  edited();
}

/// Until the front end has heard of the new frame, its last view shows the same as before.
void Workbench::follow_frame() {
  const Similarity move =
      session_.model().frame().from_dataset * inverse(status_.model->frame.from_dataset);
  status_.model = summarize(session_.model(), session_.serial());
  if (!last_look_) return;
  ViewRequest view = last_look_->view;
  view.camera = moved(view.camera, move);
  apply(command::Look{view});
}

/// It came too late: a running job picks it out of the line itself.
void Workbench::apply(const command::CancelJob&) {}

void Workbench::apply(const command::Save& save) {
  // The file may hold the earlier model, which the present one must not replace.
  if (save.model != session_.serial()) {
    fail("{}: was not written, since another model has been opened; save again",
         save.job.file.string());
  }
  begin_job(save.job.title());
  status_.own_file = session_.save(save.job);
  options_.is_demo = false;
  const Scene* const scene = session_.model().scene();
  post_.tell(event::Saved{status_.own_file, scene != nullptr ? scene->source : ""});
  proceed(status_.question);
}

void Workbench::apply(const command::KeepWork& keep) {
  if (keep.model != session_.serial()) return;
  session_.keep_work(keep.json, keep.is_edit);
  if (keep.is_edit) options_.is_demo = false;
}

void Workbench::apply(const command::SetAutosave& autosave) {
  autosave_seconds_ = autosave.seconds;
}

void Workbench::apply(const command::Open& open) {
  if (open.files.empty()) return;
  apply(command::Cancel{});
  loader_.emplace(open, session_.model().setup(), options_.capture);
}

void Workbench::apply(const command::Restart& restart) {
  apply(command::Cancel{});
  TestbedSetup setup = session_.model().setup();
  if (!setup.scene) fail("{}: has no photos to train on; open its scene", status_.model->name);
  setup.snapshot.clear();
  setup.network = restart.network.value_or(setup.network);
  setup.overrides.insert(setup.overrides.end(), restart.changes.begin(), restart.changes.end());
  check_model(setup);
  incoming_ = {setup, {}};
  ask_if_unsaved(Question::kRestart);
}

void Workbench::apply(const command::Quit&) {
  apply(command::Cancel{});
  // The caller saves it there, and the autosave stays until that has succeeded.
  status_.finished = session_.has_destination();
  if (!status_.finished) ask_if_unsaved(Question::kQuit);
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
  return [this, title, worker = std::this_thread::get_id()](std::string_view stage, double share) {
    // While another thread reports, the job's own may be using the model.
    if (std::this_thread::get_id() != worker) return;
    status_.job = {title, std::string(stage), static_cast<float>(share)};
    attend_during_job();
  };
}

/// Keeps the view alive. All other commands wait until the job is over.
void Workbench::attend_during_job() {
  post_.fetch(0);
  if (post_.pick<command::CancelJob>() || must_stop()) throw JobCancelled();
  while (const auto look = post_.pick<command::Look>()) apply(*look);
  attempt([this] {
    const auto interrupted = [this] { return post_.has_new_commands() || must_stop(); };
    painter_->paint_roughly(interrupted);
    if (guest_painter_) guest_painter_->paint_roughly(interrupted);
  });
  publish();
}

void Workbench::meet_model(bool training) {
  status_ = {.training = training && session_.model().can_train()};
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
  painter_.emplace(session_.model(), canvas_, options_.on_answer);
  if (options_.guest != nullptr) guest_painter_.emplace(session_.model(), *options_.guest);
  if (monitor_) return;
  monitor_ = std::make_unique<Monitor>(session_.model(), options_.background);
  if (!status_.training) attempt([this] { monitor_->paused(); });
}

void Workbench::poll_loader() {
  if (!loader_) return;
  status_.loading = loader_->progress();
  if (!loader_->ready()) return;
  attempt([this] {
    const Loaded loaded = loader_->take();
    if (loaded.photos) return train_on(loaded);
    if (!loaded.setup) return add_to_model(loaded);
    publish();  // Building the model takes a while too.
    incoming_ = loaded;
    ask_if_unsaved(Question::kReplace);
  });
  status_.loading.reset();
  loader_.reset();
}

void Workbench::edited() {
  painter_->edited();
  if (guest_painter_) guest_painter_->edited();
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
  if (!status_.finished) monitor_->paused();
}

void Workbench::ask_if_unsaved(Question question) {
  status_.question = question;
  if (!session_.unsaved() || options_.is_demo) proceed(question);
}

void Workbench::proceed(Question question) {
  status_.question = Question::kNone;
  if (question == Question::kNone) return;
  if (question == Question::kNewSplats) return make_splats(incoming_splats_);
  if (question != Question::kQuit) return replace_model(*std::exchange(incoming_, std::nullopt));
  session_.give_up();
  status_.finished = true;
}

/// `load` puts another object in the model's place, even if it fails.
void Workbench::reload(const std::function<void()>& load) {
  canvas_.release();
  try {
    load();
  } catch (const ModelLost&) {
    throw;
  } catch (const std::exception&) {
    watch_model();  // The old model is back, as another object.
    if (last_look_) painter_->look(*last_look_);
    throw;
  }
}

void Workbench::train_on(const Loaded& loaded) {
  reload([&] { session_.add_photos(loaded.photos); });
  session_.model().note_photos(loaded.options);
  watch_model();
  apply(loaded.then_train);
  if (last_look_) painter_->look(*last_look_);
}

void Workbench::replace_model(const Loaded& incoming) {
  const bool has_new_photos = incoming.setup->scene != status_.model->setup.scene;
  reload([&] { session_.replace(*incoming.setup); });
  if (has_new_photos) {
    session_.model().note_photos(incoming.options);
    options_.is_demo = false;
  }
  meet_model(incoming.setup->snapshot.empty());
  if (status_.training) ensure_budget({});
  add_to_model(incoming);
}

/// Takes the files that are no model themselves.
void Workbench::add_to_model(const Loaded& loaded) {
  if (!loaded.camera_path.empty()) post_.tell(event::PathFound{loaded.camera_path});
  if (!loaded.environment) return;
  auto* const mesh = session_.model().as<MeshModel>();
  if (mesh == nullptr)
    fail("only a mesh is lit by an environment map; open a .glb, .gltf or .obj file");
  mesh->set_environment(*loaded.environment);
  edited();
}

}  // namespace hashlight::live
