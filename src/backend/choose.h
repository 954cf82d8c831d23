#pragma once

#include <memory>

#include "backend/backend.h"

namespace hashlight {

/// A choice of backend, settled.
struct ChosenBackend {
  bool cuda = false;
  std::string reason;            ///< Empty if it was asked for.
  std::size_t device_bytes = 0;  ///< The GPU's memory.

  std::unique_ptr<Backend> make(const Model& model) const;
};

/// Starts the driver unless the CPU is asked for. Throws if CUDA is asked for and does not work.
ChosenBackend choose_backend(BackendChoice choice);

}  // namespace hashlight
