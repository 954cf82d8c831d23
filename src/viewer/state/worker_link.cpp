#include "viewer/state/worker_link.h"

#include "viewer/worker/mailbox.h"

namespace hashlight::viewer {

WorkerLink::WorkerLink(Mailbox& mailbox) : mailbox_(mailbox), status_(mailbox.status()) {}

std::vector<Event> WorkerLink::refresh() {
  auto [status, events] = mailbox_.collect();
  status_ = std::move(status);
  std::erase_if(events, [this](const Event& event) {
    const auto* const done = std::get_if<event::Done>(&event);
    return done != nullptr && done->model != model().serial;
  });
  return events;
}

void WorkerLink::send(Command command) { mailbox_.send(std::move(command)); }

void WorkerLink::start_job(std::string name, JobWork work, std::function<void()> then) {
  run({.name = std::move(name), .work = std::move(work), .then = std::move(then)});
}

void WorkerLink::start_edit_job(std::string name, JobWork work) {
  run({.name = std::move(name), .work = std::move(work), .edits = true});
}

void WorkerLink::edit(std::function<void(Testbed&)> change) {
  start_edit_job({}, brief(std::move(change)));
}

JobWork WorkerLink::brief(std::function<void(Testbed&)> work) {
  return [work = std::move(work)](Testbed& testbed, const OnProgress&) {
    work(testbed);
    return std::string();
  };
}

void WorkerLink::run(command::Run run) {
  run.model = model().serial;
  send(std::move(run));
}

}  // namespace hashlight::viewer
