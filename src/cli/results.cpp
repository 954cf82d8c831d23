#include "cli/results.h"

#include <algorithm>
#include <exception>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "core/fail.h"

namespace hashlight {
namespace {

bool has_surface_loss(const Testbed& field) {
  const auto training = nlohmann::json::parse(field.config()).at("training");
  return training.at("surface_from") < training.at("surface_until");
}

}  // namespace

void check_before_loading(const Options& options) {
  std::vector<Output> outputs{{options.save_snapshot, "the snapshot", Output::Kind::kSnapshot},
                              {options.report, "the report", Output::Kind::kReport}};
  std::erase_if(outputs, [](const Output& output) { return output.file.empty(); });
  check_outputs(outputs, {});
}

void check_results(Session& session, std::vector<Job> jobs, const Options& options) {
  if (session.has_destination()) {
    jobs.emplace(jobs.begin(), job::SaveSnapshot{.file = options.save_snapshot,
                                                 .compact = options.compact_snapshot});
  }
  session.check(jobs);
  if (options.films && options.sets_shutter && options.video.shutter > 0 &&
      options.video.render.samples_per_pixel == 1) {
    note("warning: --video_shutter has no effect with one sample a pixel; raise --video_spp");
  }
  const Testbed* const field = session.model().as<Testbed>();
  if (options.moves_surface_loss && field != nullptr && !has_surface_loss(*field)) {
    note(
        "warning: no step has the surface loss; give --train_mode rfl, or start it before its end");
  }
}

void tell_training(Session& session) {
  const auto tell = [](std::string text) {
    show_message({Message::Kind::kResult, std::move(text)});
  };
  const auto [step, seconds, progress, batch] = session.model().stats();
  if (seconds > 0) tell(fmt::format("trained to step {} in {:.2f} s", step, seconds));
  const Profile& profile = session.report().step_profile;
  if (profile.repeats == 0) return;
  tell(profile_table("step", profile));
  tell(fmt::format("last step: {} rays, {:.1f} samples a ray; {} evaluated, {} visible, {} trained",
                   batch.rays,
                   static_cast<double>(batch.samples_evaluated) / std::max(batch.rays, 1),
                   batch.samples_evaluated, batch.samples_visible, batch.samples_trained));
}

void write_results(Session& session, std::span<const Job> jobs) {
  std::optional<Error> unsaved;
  try {
    if (session.has_destination()) session.save_at_destination();
  } catch (const Error& error) {
    unsaved = error;
  }
  try {
    tell_training(session);
    for (const Job& job : jobs) {
      stop_if_interrupted();
      Progress progress(title_of(job));
      session.run(job, progress.listener());
    }
  } catch (const std::exception& error) {
    if (!unsaved) throw;
    note("hashlight: {}", explain(error));
  }
  if (unsaved) throw Error(*unsaved);
}

}  // namespace hashlight
