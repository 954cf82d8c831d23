// Which processor does the work.
#pragma once

#include <cstddef>
#include <string>

#include "hashlight/device.h"

namespace hashlight {

/// A choice of backend, settled.
struct ChosenBackend {
  bool cuda = false;
  std::string reason;            ///< Empty if it was asked for.
  std::size_t device_bytes = 0;  ///< The GPU's memory.

  DeviceInfo describe() const;
};

/// Starts the driver unless the CPU is asked for. Throws if CUDA is asked for and does not work.
ChosenBackend choose_backend(BackendChoice choice);

/// Creates the CUDA context. Returns why that is impossible, or nothing if it worked.
std::string start_cuda();
/// Why a driver cannot run a runtime, or nothing if it can. Versions are in CUDA's form, such as
/// 12040 for 12.4, and a missing driver has 0.
std::string driver_obstacle(int driver_version, int runtime_version);
/// All of the GPU's, once CUDA has started.
std::size_t cuda_memory_bytes();
std::string cuda_device_name();

}  // namespace hashlight
