#pragma once

#include <memory>

#include "session/live/messages.h"

namespace hashlight::live {

std::shared_ptr<const ModelSummary> summarize(const OpenModel& model, int serial);

}  // namespace hashlight::live
