#pragma once

#include <vector>

#include "session/live/messages.h"

namespace hashlight::live {

class Mailbox;

/// The front end's end of the mailbox.
class WorkerLink {
 public:
  explicit WorkerLink(Mailbox& mailbox);

  /// Fetches the status, and returns what has happened since the last call.
  std::vector<Event> refresh();
  const WorkerStatus& status() const { return status_; }
  const ModelSummary& model() const { return *status_.model; }
  /// Null for a snapshot that was opened alone.
  const Scene* scene() const { return model().setup.scene.get(); }

  void send(Command command);
  /// These two are meant for the present model, and are dropped if another is opened first.
  void start(Job job) { send(command::Run{std::move(job), model().serial}); }
  void edit(Edit edit) { send(command::Change{std::move(edit), model().serial}); }

 private:
  Mailbox& mailbox_;
  WorkerStatus status_;
};

}  // namespace hashlight::live
