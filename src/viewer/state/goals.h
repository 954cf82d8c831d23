// How long a field trains in the window. Its schedules fit that time.
#pragma once

#include "hashlight/device.h"

namespace hashlight::viewer {

/// In seconds.
struct Goals {
  double draft = 0, standard = 0, best = 0;

  static Goals of(const DeviceInfo& device) {
    return device.backend == "cuda" ? Goals{10, 60, 300} : Goals{60, 600, 3600};
  }
};

}  // namespace hashlight::viewer
