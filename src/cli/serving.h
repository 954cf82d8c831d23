// The command line's side of --serve.
#pragma once

#include "cli/options.h"
#include "session/live/guest.h"
#include "session/session.h"
#include "web/site.h"

namespace hashlight {

/// Serves the live view for as long as it exists, and prints how to reach it.
class Serving {
 public:
  Serving(const Options& options, bool in_window);
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;
  ~Serving();

  live::Guest& guest() { return guest_; }

 private:
  live::Guest guest_;
  web::Site site_;
};

/// Does the window's work without one: it trains if there is a `budget`, and obeys the guest. It
/// returns when the guest finishes the work, on a signal, or with the budget if the command line
/// states one or asks for results.
void work_with_guest(Session& session, live::Guest& guest, const Options& options,
                     const std::optional<Budget>& budget);

}  // namespace hashlight
