#pragma once

namespace hashlight {

/// Where the arrays of a call lie, and so where its work runs. By default that is the host, and the
/// work has ended when the call returns. With `cuda`, every array is in the GPU's memory, and the
/// call only queues its work on the stream.
struct Stream {
  bool cuda = false;
  void* handle = nullptr;  ///< A `cudaStream_t`; null is CUDA's default stream.
};

}  // namespace hashlight
