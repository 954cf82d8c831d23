// What a run writes and prints once training is over.
#pragma once

#include <span>

#include "cli/options.h"
#include "session/session.h"

namespace hashlight {

/// Checks the plainest outputs before loading, since finding a capture's cameras may take minutes.
void check_before_loading(const Options& options);
/// Checks all outputs before training: those of `jobs`, and the snapshot.
void check_results(Session& session, std::vector<Job> jobs, const Options& options);

/// Prints how long training took, and its profile if there is one.
void tell_training(Session& session);
/// Saves the snapshot and runs the jobs. A snapshot that had to go elsewhere fails the run, but
/// only after the other results.
void write_results(Session& session, std::span<const Job> jobs);

}  // namespace hashlight
