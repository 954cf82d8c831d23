#pragma once

#include <span>
#include <vector>

#include "backend/cuda/runtime.cuh"
#include "model/batch.h"

namespace hashlight::cuda {

/// The resident rows of the training photos, packed together in device memory.
class Photos {
 public:
  /// Only work on `queue` may read the pixels while they can be replaced.
  Photos(Queue& queue, std::span<const TrainingPhoto> photos);

  TrainingSet set() const { return {photos_.data(), static_cast<int>(photos_.size())}; }
  /// Queues the copy, and waits only for the one before.
  void replace(int index, const TrainingPhoto& photo);

 private:
  TrainingPhoto on_device(int index, TrainingPhoto photo) const;

  Queue& queue_;
  Buffer<std::uint8_t> pixels_;
  Buffer<TrainingPhoto> photos_;
  std::vector<std::size_t> offsets_;

  /// Page-locked, so that copies from it run beside kernels: a `TrainingPhoto`, then its rows.
  std::unique_ptr<void, decltype(&cudaFreeHost)> staging_{nullptr, cudaFreeHost};
  std::size_t most_bytes_ = 0;  ///< Of one photo.
  Event staging_free_;
};

}  // namespace hashlight::cuda
