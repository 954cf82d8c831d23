#include "session/session.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/fail.h"
#include "core/folders.h"
#include "core/stopwatch.h"
#include "hashlight/mesh_model.h"
#include "session/left_out.h"
#include "session/notes.h"

namespace hashlight {
namespace {

/// A failure after which the model has been saved, as far as that was possible.
class Handled : public Error {
 public:
  using Error::Error;
};

OnProgress or_nobody(const OnProgress& progress) {
  return progress ? progress : [](std::string_view /*stage*/, double /*share*/) {};
}

/// What is left of a budget after that time.
Budget after(Budget budget, double seconds) {
  if (budget.seconds) budget.seconds = std::max(*budget.seconds - seconds, 0.0);
  return budget;
}

}  // namespace

Session::Session(OpenModel model, SessionOptions options, OnMessage on_message)
    : model_(std::move(model)),
      options_(std::move(options)),
      on_message_(std::move(on_message)),
      safekeeping_(model_->name(), options_.autosave_folder),
      history_(EditHistory::noted_in(*model_)) {
  if (!options_.profile || !model_->can_train()) return;
  model_->as<Trainable>()->set_profiling(true);
  first_profiled_step_ = model_->stats().step;
}

OnMessage Session::redirect_messages(OnMessage on_message) {
  return std::exchange(on_message_, std::move(on_message));
}

void Session::set_budget(const Budget& budget) {
  budget_ = budget;
  at_budget_start_ = model_->stats();
  if (auto* const trainable = model_->as<Trainable>()) trainable->set_budget(budget);
}

void Session::extend_budget(double seconds) {
  const TrainingStats now = model_->stats();
  Budget rest = remaining_budget();
  if (const double used = now.seconds - at_budget_start_.seconds; rest.steps && used > 0) {
    const auto steps = static_cast<double>(now.step - at_budget_start_.step);
    *rest.steps += static_cast<std::int64_t>(std::ceil(steps * seconds / used));
  }
  if (rest.seconds || !rest.steps) rest.seconds = rest.seconds.value_or(0) + seconds;
  set_budget(rest);
}

bool Session::train(double seconds) {
  auto& trainable = model_->require<Trainable>("be trained");
  const double before = trainable.stats().seconds;
  is_as_loaded_ = false;
  safekeeping_.changed();
  try {
    const bool remains = trainable.train(seconds);
    safekeeping_.changed(trainable.stats().seconds - before);
    tell_warnings();
    if (remains) return true;
    if (model_->shows_splats() && !budget_.steps && remaining_budget().seconds > 0.0) {
      on_message_({Message::Kind::kNote,
                   "the splats are done early, since more steps would overfit the photos"});
    }
    end_training_profile();
    if (trainable.stats().step > 0 && trainable.stats().batch.samples_evaluated == 0) {
      warn("the last step's rays met nothing; train longer, or check poses with --inspect");
    }
    return false;
  } catch (const std::exception& error) {
    tell_warnings();
    fail_safely(error);
  }
}

void Session::end_training_profile() {
  if (!first_profiled_step_) return;
  Trainable& trainable = *model_->as<Trainable>();
  report_.step_profile = {trainable.stage_times(), trainable.stats().step - *first_profiled_step_};
  trainable.set_profiling(false);
  first_profiled_step_.reset();
}

void Session::check(std::span<const Job> jobs) const {
  std::vector<Output> outputs;
  for (const Job& job : jobs) {
    std::ranges::move(std::visit([&](const auto& one) { return one.outputs(*model_); }, job),
                      std::back_inserter(outputs));
  }
  Sources sources = Sources::of(model_->setup());
  std::ranges::copy(options_.sources.scenes, std::back_inserter(sources.scenes));
  std::ranges::copy(options_.sources.files, std::back_inserter(sources.files));
  check_outputs(outputs, sources);
}

job::Answer Session::run(const Job& job, const OnProgress& progress) {
  check({&job, 1});
  return run_unchecked(job, progress, on_message_);
}

job::Answer Session::run_unchecked(const Job& job, const OnProgress& progress,
                                   OnMessage on_message) {
  model_->share_settings();
  const job::Context context{*model_, report_, or_nobody(progress), std::move(on_message),
                             options_.profile};
  job::Answer answer = std::visit([&](const auto& one) { return one.run(context); }, job);
  tell_warnings();
  return answer;
}

void Session::apply(const Edit& edit, const OnProgress& progress) {
  const std::string outcome = history_.apply(edit, *model_, or_nobody(progress));
  if (std::holds_alternative<edit::Select>(edit)) return;
  is_as_loaded_ = false;
  if (model_->as<Trainable>() != nullptr) safekeeping_.changed();  // No other has a file to save.
  if (!outcome.empty()) on_message_({Message::Kind::kResult, outcome});
}

void Session::keep_work(const std::string& json, bool is_edit) {
  auto* const trainable = model_->as<Trainable>();
  if (trainable == nullptr) return;
  write_note(trainable->workspace(), kKeptWorkNote, nlohmann::json::parse(json));
  if (is_edit) safekeeping_.changed();
}

std::filesystem::path Session::save(const job::SaveSnapshot& job) {
  Workspace& workspace = model_->require<Trainable>("be saved as a snapshot").workspace();
  const PassingNotes passing(workspace);
  if (!job.compact && !job.discards()) history_.note_erasures(workspace);
  auto file = std::get<std::filesystem::path>(run(job));
  if (model_->fits_into(file)) safekeeping_.settled();
  return file;
}

std::filesystem::path Session::save_at_destination() {
  return save_at_destination(options_.compact);
}

std::filesystem::path Session::save_at_destination(bool compact) {
  try {
    options_.destination = save({options_.destination.value(), options_.with_optimizer, compact});
    return *options_.destination;
  } catch (const std::exception& error) {
    if (!unsaved()) throw;
    std::string outcome;
    try {
      const auto file = safekeeping_.rescue(*model_, /*in_sight=*/true);
      outcome = fmt::format("the model is saved as {} instead", file.string());
    } catch (const Error& second) {
      outcome = second.what();
    }
    throw Handled(fmt::format("{}; {}", explain(error), outcome));
  }
}

void Session::checkpoint_every(double interval) {
  if (wants_no_snapshot() || !safekeeping_.is_due(interval)) return;
  try {
    const job::SaveSnapshot job{options_.destination.value(), options_.with_optimizer};
    options_.destination =
        std::get<std::filesystem::path>(run_unchecked(job, {}, [](const Message&) {}));
    const TrainingStats stats = model_->stats();
    on_message_(
        {Message::Kind::kNote, fmt::format("checkpoint at step {}, {:.1f} s: {}", stats.step,
                                           stats.seconds, options_.destination->string())});
  } catch (const std::exception& error) {
    warn(fmt::format("no checkpoint: {}", explain(error)));
  }
}

void Session::autosave_every(double interval) {
  if (!safekeeping_.is_due(interval)) return;
  try {
    safekeeping_.autosave(*model_);
  } catch (const std::exception& error) {
    warn(fmt::format("no autosave: {}", explain(error)));
  }
}

/// A model that has learnt nothing must not replace one that an earlier run left at the
/// destination.
std::filesystem::path Session::secure() {
  if (has_destination() && model_->fits_into(*options_.destination) &&
      (model_->stats().step > 0 || !is_file(*options_.destination))) {
    return save_at_destination(/*compact=*/false);
  }
  return safekeeping_.rescue(*model_, /*in_sight=*/false);
}

void Session::fail_safely(const std::exception& cause) {
  if (wants_no_snapshot()) give_up();
  if (!model_ || !safekeeping_.at_risk() || dynamic_cast<const Handled*>(&cause) != nullptr) {
    throw Handled(explain(cause));
  }
  std::string outcome;
  try {
    outcome = "the model is saved as " + secure().string();
  } catch (const std::exception& error) {
    outcome = explain(error);
  }
  throw Handled(fmt::format("{}; {}", explain(cause), outcome));
}

void Session::end_interrupted() {
  if (wants_no_snapshot()) give_up();
  fail_safely(Error(
      fmt::format("interrupted at step {}{}", model_->stats().step,
                  safekeeping_.at_risk()
                      ? "; to go on, open the snapshot with its scene and the rest of the budget"
                      : "")));
}

void Session::load_in_place(const TestbedSetup& setup, bool is_same_model) {
  const TestbedSetup old = model_->setup();
  const std::optional<CropBox> crop = model_->engine().crop();
  Workspace workspace = model_->workspace();
  const bool had_both = model_->has_field_and_splats(), showed_splats = model_->shows_splats();
  const Budget budget = remaining_budget();
  end_training_profile();
  TestbedSetup way_back = old;
  if (model_->as<Trainable>() != nullptr && !is_as_loaded_) {
    way_back.snapshot = safekeeping_.copy_anywhere(*model_);  // It holds the config too.
    way_back.network.clear();
    way_back.overrides.clear();
  }
  TestbedSetup source = is_same_model ? way_back : setup;
  source.scene = setup.scene;
  model_.reset();
  try {
    auto loaded = is_same_model ? options_.load(source) : load_as_saved(source, options_.load);
    TestbedSetup as_loaded = setup;
    as_loaded.scene = source.scene;
    model_.emplace(as_loaded, std::move(loaded));
    if (had_both || !is_same_model) model_->open_splats_in(source.snapshot);
  } catch (const std::exception& error) {
    model_.reset();
    try {
      model_.emplace(old, options_.load(way_back));
      if (had_both) model_->open_splats_in(way_back.snapshot);
    } catch (const std::exception& second) {
      throw ModelLost(fmt::format(
          "{}; the last model did not open again either ({}){}", explain(error), explain(second),
          way_back.snapshot.empty() ? "" : "; it is saved as " + way_back.snapshot.string()));
    }
    model_->show_splats(showed_splats);
    model_->engine().set_crop(crop);
    model_->set_workspace(workspace);
    set_budget(budget);
    if (!unsaved()) safekeeping_.settled();
    throw;
  }
  if (is_same_model) {
    model_->show_splats(showed_splats);
    model_->set_workspace(workspace);
  } else if (setup.scene == old.scene && setup.snapshot.empty()) {
    set_erased_shapes(workspace, {});  // Starting over forgets all erasures.
    model_->set_workspace(workspace);
  }
}

void Session::add_photos(std::shared_ptr<const Scene> scene) {
  TestbedSetup setup = model_->setup();
  setup.scene = std::move(scene);
  const bool is_edit = left_out_of(*setup.scene) != noted_left_out(model_->workspace());
  const Budget budget = remaining_budget();
  load_in_place(setup, /*is_same_model=*/true);
  if (budget.seconds || budget.steps) set_budget(budget);
  if (is_edit) safekeeping_.changed();
  if (!unsaved()) safekeeping_.settled();
}

void Session::replace(const TestbedSetup& setup) {
  load_in_place(setup, /*is_same_model=*/false);
  safekeeping_.settled();
  safekeeping_ = {model_->name(), options_.autosave_folder};
  ++serial_;
  options_.destination.reset();
  history_ = EditHistory::noted_in(*model_);
  report_ = {};
  is_as_loaded_ = true;
  budget_ = {};
  tell_warnings();
}

Budget Session::make_splats(const SplatSettings& settings, const Budget& budget) {
  const Stopwatch start;
  end_training_profile();
  model_->make_splats(settings);
  on_message_({Message::Kind::kNote,
               fmt::format("placed {} splats on the field", model_->as<SplatModel>()->count())});
  history_.forget_splats();
  safekeeping_.changed();
  is_as_loaded_ = false;
  budget_ = {};
  if (options_.profile) {
    model_->as<Trainable>()->set_profiling(true);
    first_profiled_step_ = 0;
  }
  const Budget rest = after(budget, start.seconds());
  if (budget.seconds > 0.0 && rest.seconds == 0.0) {
    warn("placing the splats took all of their time, so they are not fitted; allow more seconds");
  }
  return rest;
}

void Session::show_splats(bool splats) {
  end_training_profile();
  model_->show_splats(splats);
  budget_ = {};
}

void Session::tell_warnings() {
  const auto tell = [this](auto* engine) {
    if (engine == nullptr) return;
    for (const std::string& warning : engine->take_warnings()) warn(warning);
  };
  tell(model_->as<MeshModel>());
  tell(model_->as<Trainable>());
  tell(model_->as<Testbed>());  // It may be behind its splats.
}

bool Session::wants_no_snapshot() const {
  return has_destination() && job::SaveSnapshot{*options_.destination}.discards();
}

Budget Session::remaining_budget() const {
  const TrainingStats now = model_->stats();
  Budget rest = after(budget_, now.seconds - at_budget_start_.seconds);
  if (rest.steps)
    rest.steps = std::max<std::int64_t>(*rest.steps - (now.step - at_budget_start_.step), 0);
  return rest;
}

std::optional<double> Session::seconds_left() const {
  const std::optional<double> most = remaining_budget().seconds;
  const TrainingStats now = model_->stats();
  if (!most || !model_->shows_splats() || now.progress <= 0) return most;
  const double spent = now.seconds - at_budget_start_.seconds;
  return std::min(*most, spent * (1 - now.progress) / now.progress);
}

}  // namespace hashlight
