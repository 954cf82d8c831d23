#include "session/live/worker_link.h"

#include "session/live/mailbox.h"

namespace hashlight::live {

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

}  // namespace hashlight::live
