#pragma once

#include <functional>
#include <string_view>

namespace hashlight {

/// Hears how far a long task has come, from one thread at a time: the stage that it is in, such as
/// "reading photos", and the share of that which is done. It may throw to cancel the task.
using OnProgress = std::function<void(std::string_view stage, double share)>;

}  // namespace hashlight
