#include "device/choose.h"

#include "core/fail.h"
#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight {

#ifndef HASHLIGHT_WITH_CUDA
std::string start_cuda() { return "this build has no CUDA backend"; }
std::size_t cuda_memory_bytes() { return 0; }
std::string cuda_device_name() { return ""; }
#endif

std::string driver_obstacle(int driver_version, int runtime_version) {
  if (driver_version == 0) return "no NVIDIA driver was found";
  // A runtime works with every driver of its major version.
  if (driver_version / 1000 >= runtime_version / 1000) return "";
  return fmt::format(
      "the NVIDIA driver supports CUDA {}.{} and this build needs {}.0 or later, so update the "
      "driver",
      driver_version / 1000, driver_version % 1000 / 10, runtime_version / 1000);
}

DeviceInfo ChosenBackend::describe() const {
  if (cuda) return {"cuda", cuda_device_name(), reason};
  const int threads = thread_count();
  return {
      "cpu",
      fmt::format("CPU, {} thread{}, {}", threads, threads == 1 ? "" : "s", cpu::instruction_set()),
      reason};
}

ChosenBackend choose_backend(BackendChoice choice) {
  if (choice == BackendChoice::kCpu) return {};
  const std::string obstacle = start_cuda();
  const bool asked = choice == BackendChoice::kCuda;
  if (obstacle.empty()) return {true, asked ? "" : "an NVIDIA GPU is present", cuda_memory_bytes()};
  if (asked) fail("--backend cuda: {}; --backend cpu works without a GPU", obstacle);
  return {false, obstacle};
}

}  // namespace hashlight
