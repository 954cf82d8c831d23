#include "python/live_host.h"

#include <chrono>

#include "core/fail.h"

namespace hashlight::python {
namespace {

constexpr std::chrono::milliseconds kWatchedPause(5), kUnwatchedPause(50);

}  // namespace

LiveHost::LiveHost(Session& session, Line& line, const std::string& host, std::optional<int> port,
                   Vec3 background)
    : session_(session),
      background_(background),
      site_(guest_, host, port.value_or(web::Site::kUsualPort), {kFastRender, background}),
      post_(
          mailbox_, [] {}, &guest_) {
  meet_model();
  attendant_ = std::thread([this, &line] { attend(line); });
}

LiveHost::~LiveHost() {
  is_closing_ = true;
  if (workbench_) workbench_->abandon();
  attendant_.join();
  guest_.close();
}

void LiveHost::start_training() {
  python_trains_ = true;
  mailbox_.send(live::command::Train{true});
}

bool LiveHost::train(double seconds) {
  // The browser may save or export meanwhile, and then wants to hear of it too.
  const OnMessage tell_python = session_.redirect_messages({});
  session_.redirect_messages([this, tell_python](const Message& message) {
    tell_python(message);
    if (message.kind == Message::Kind::kResult) post_.tell(live::event::Notice{message.text});
  });
  const Stopwatch slice;
  do {
    const bool was_training = workbench_.value().status().training || mailbox_.has_commands();
    workbench_.value().work();
    const auto [status, events] = mailbox_.collect();
    if (!status.budget_left.steps && !status.budget_left.seconds) return false;
    // The workbench survives a failure of training: it pauses, and tells the cause last.
    if (!was_training || status.training || events.empty()) continue;
    const auto* const notice = std::get_if<live::event::Notice>(&events.back());
    if (notice != nullptr && notice->is_error) throw Error(notice->text);
  } while (slice.seconds() < seconds);
  return true;
}

void LiveHost::pause() {
  mailbox_.send(live::command::Train{false});
  python_trains_ = false;
}

void LiveHost::redraw() {
  const edit::Crop unchanged{session_.model().renderable().crop(), /*undoable=*/false};
  mailbox_.send(live::command::Change{unchanged, session_.serial()});
}

void LiveHost::meet_model() {
  const live::WorkOptions options{.training = false, .background = background_, .guest = &guest_};
  workbench_.emplace(session_, options, guest_, post_);
}

void LiveHost::attend(Line& line) try {
  bool trains = false;
  while (!is_closing_) {
    if (!trains || python_trains_) {
      std::this_thread::sleep_for(guest_.is_watching() ? kWatchedPause : kUnwatchedPause);
    }
    const Turn turn(line, [this] {
      if (is_closing_) fail("the live view is closed");
    });
    if (python_trains_) continue;
    session_.redirect_messages([this](const Message& message) { post_.tell_message(message); });
    // Without a command the workbench would wait for one, and keep Python waiting too.
    if (!trains) mailbox_.send(live::command::SetAutosave{});
    workbench_.value().work();
    trains = mailbox_.collect().status.training;
  }
} catch (const std::exception& error) {
  if (!is_closing_) print_message({Message::Kind::kError, explain(error)});
}

}  // namespace hashlight::python
