#pragma once

#include <stdexcept>

namespace hashlight {

/// A failure that the user can act on. `what()` is one line: the file, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hashlight
