#include "cli/serving.h"

#include <pwd.h>
#include <unistd.h>

#include "cli/console.h"
#include "session/live/workbench.h"

namespace hashlight {
namespace {

web::LiveViewOptions live_view_options(const Options& options, bool in_window) {
  return {.render = options.fast_render,
          .background = options.background,
          .with_optimizer = !options.no_optimizer_state,
          .mesh = options.exports.mesh,
          .splat_frame = options.splats.frame,
          .max_splats = options.splats.max_splats,
          .can_finish = !in_window};
}

void tell_address(const web::Site& site, const std::string& host) {
  note("live view: {}", site.url());
  const passwd* const user = getpwuid(getuid());
  note("from another machine, first run: ssh -L {0}:{1}:{0} {2}{3}", site.port(), site.name(),
       user != nullptr ? fmt::format("{}@", user->pw_name) : "", web::machine_name());
  if (!web::is_loopback(host)) {
    note("warning: the live view is not encrypted; whoever learns its token controls this run");
  }
}

/// Nobody may be there to ask, so a model is saved when its budget ends and before the work does.
void save_unasked(Session& session, const live::WorkerStatus& status, bool was_training,
                  const Options& options, live::Mailbox& mailbox) {
  if (status.question == live::Question::kQuit) {
    session.set_destination(status.own_file);
    mailbox.send(live::command::Quit{});
  } else if (was_training && !status.training && status.stats.progress >= 1 &&
             session.has_destination()) {
    const job::SaveSnapshot save{session.destination(), !options.no_optimizer_state};
    if (!save.discards()) mailbox.send(live::command::Save{save, session.serial()});
    note("the budget is spent; the live view goes on until it is finished there, or by Ctrl+C");
  }
}

}  // namespace

Serving::Serving(const Options& options, bool in_window)
    : site_(guest_, options.serve.host, *options.serve.port,
            live_view_options(options, in_window)) {
  guest_.tell_task({"starting"});
  tell_address(site_, options.serve.host);
  relay_progress([this](const std::string& task, std::string_view detail, double share) {
    guest_.tell_task({task, std::string(detail), static_cast<float>(share)});
  });
}

Serving::~Serving() {
  relay_progress({});
  guest_.close();
}

void work_with_guest(Session& session, live::Guest& guest, const Options& options,
                     const std::optional<Budget>& budget) {
  live::Mailbox mailbox;
  live::Post post(
      mailbox, [] {}, &guest);
  job::SaveSnapshot own{session.has_destination() ? session.destination() : ""};
  if (own.discards()) own.file.clear();
  // Nobody looks through the mailbox, so the guest is the only canvas that is painted.
  live::Workbench workbench(
      session,
      {.training = budget.has_value(),
       .budget = budget.value_or(Budget{}),
       .quit_when_trained = budget && (options.has_budget() || options.has_outputs()),
       .snapshot = own.file,
       .background = options.background,
       .is_interrupted = was_interrupted,
       .guest = &guest},
      guest, post);
  const live::WorkerStatus& status = workbench.status();
  Progress progress(session.model().shows_splats() ? "fitting splats" : "training");
  while (!status.finished) {
    const bool was_training = status.training;
    workbench.work();
    mailbox.collect();  // Its notices have been printed.
    // A name that the guest's saving has chosen serves from then on.
    if (session.has_destination() && session.destination().empty()) {
      session.set_destination(status.own_file);
    }
    if (!status.finished) save_unasked(session, status, was_training, options, mailbox);
    if (!status.training) continue;
    if (options.checkpoint_every && session.has_destination()) {
      session.checkpoint_every(*options.checkpoint_every);
    }
    progress.update(status.stats.progress, describe_training(status.stats));
  }
}

}  // namespace hashlight
