// Memory on the GPU, for code that is not compiled as CUDA and works on its caller's streams.
#pragma once

#include <cstddef>
#include <memory>

#include "hashlight/stream.h"

namespace hashlight {

/// Its content is undefined at first. Freeing it waits for the GPU.
class GpuMemory {
 public:
  /// Throws `Error` without a GPU, or if that is full.
  static std::shared_ptr<GpuMemory> allocate(std::size_t bytes);
  virtual ~GpuMemory() = default;

  virtual void* data() const = 0;
  /// Says that the work which fills it has been queued on `stream`.
  virtual void written_on(Stream stream) = 0;
  /// Makes later work on `stream` wait for that.
  virtual void share_with(Stream stream) const = 0;
  /// These wait for it, and copy all bytes from or to the host.
  virtual void write(const void* from) = 0;
  virtual void read(void* to) const = 0;
};

/// Waits for all work on a CUDA stream.
void finish_stream(Stream stream);

}  // namespace hashlight
