// What callers ask of the processor that trains and renders, and what it reports back.
#pragma once

#include <cstdint>
#include <string>

namespace hashlight {

enum class BackendChoice : std::uint8_t { kAuto, kCuda, kCpu };

struct DeviceInfo {
  std::string backend;  ///< "cuda" or "cpu".
  std::string name;     ///< Such as "NVIDIA H100 80GB HBM3" or "CPU, 8 threads, AVX2".
  std::string reason;   ///< Why `kAuto` chose it; empty if it was asked for.
};

/// What one training step did.
struct BatchStats {
  float loss = 0;  ///< The mean squared error of a colour channel.
  int rays = 0;
  int samples_evaluated = 0;  ///< Went through the network.
  int samples_visible = 0;    ///< Of those, lay in front of their ray's cut-off.
  int samples_trained = 0;    ///< Of those, got a backward pass.
};

/// What one rendered frame cost.
struct FrameStats {
  double seconds = 0;
  std::int64_t samples = 0;
};

struct StageTime {
  std::string name;
  std::int64_t calls = 0;
  double seconds = 0;  ///< All calls together.
};

/// An OpenGL texture that the device may write into. Destroy it before the texture, with the
/// texture's context current.
class SharedTexture {
 public:
  virtual ~SharedTexture() = default;
};

}  // namespace hashlight
