#pragma once

#include <cstddef>
#include <string_view>

#include "hashlight/progress.h"

namespace hashlight {

/// One stage of a long task. It reports its start.
class Stage {
 public:
  Stage(const OnProgress& progress, std::string_view name) : progress_(progress), name_(name) {
    reach(0, 1);
  }

  void reach(std::size_t done, std::size_t total) const {
    if (progress_) progress_(name_, static_cast<double>(done) / static_cast<double>(total));
  }

 private:
  const OnProgress& progress_;
  std::string_view name_;
};

}  // namespace hashlight
