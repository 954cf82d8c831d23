#pragma once

#include <memory>

#include "viewer/messages.h"

namespace hashlight::viewer {

/// A testbed and what it was made from.
struct OpenModel {
  TestbedSetup setup;
  std::unique_ptr<Testbed> testbed;
};

std::shared_ptr<const ModelSummary> summarize(const OpenModel& model, int serial);

}  // namespace hashlight::viewer
