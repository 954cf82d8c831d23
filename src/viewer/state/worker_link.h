#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "viewer/messages.h"

namespace hashlight::viewer {

class Mailbox;

/// The interface's end of the mailbox. The functions that it is given run on the worker's thread,
/// so they must hold copies of what they need; each `then` runs on the interface's. Both are
/// dropped if another model is opened first.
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

  /// Starts long work, which shows its name and progress, can be cancelled, and ends with a line
  /// for the user. Jobs take turns.
  void start_job(std::string name, JobWork work, std::function<void()> then = {});
  /// The same for work that changes the model.
  void start_edit_job(std::string name, JobWork work);
  /// Makes a quick change to the model, which is then redrawn and counts as unsaved.
  void edit(std::function<void(Testbed&)> change);

  /// Gets a quick answer from the testbed: `then(question(testbed))`.
  template <typename Ask, typename Then>
  void ask(Ask question, Then then) {
    const auto answer = std::make_shared<std::invoke_result_t<Ask, Testbed&>>();
    run({.work = brief([=](Testbed& testbed) { *answer = question(testbed); }),
         .then = [=] { then(*answer); }});
  }

 private:
  static JobWork brief(std::function<void(Testbed&)> work);
  void run(command::Run run);

  Mailbox& mailbox_;
  WorkerStatus status_;
};

}  // namespace hashlight::viewer
