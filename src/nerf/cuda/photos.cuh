#pragma once

#include <span>
#include <vector>

#include "nerf/cuda/field.cuh"
#include "train/stereo/stereo.h"
#include "train/training_photo.h"

namespace hashlight::cuda {

/// The resident rows of the training photos, packed together in device memory.
class Photos {
 public:
  /// Only work on `queue` may read the pixels while they can be replaced.
  Photos(Queue& queue, std::span<const TrainingPhoto> photos);

  TrainingSet set() const {
    return {photos_.data(),
            static_cast<int>(photos_.size()),
            {priors_.data(), prior_stride_},
            tile_errors_.data()};
  }
  /// `network`, with each photo's extra inputs as those of a sample.
  NetworkView with_extra_inputs(NetworkView network) const;

  void set_priors(const DepthPriors& priors);
  /// Takes all but the pixels and depths.
  void describe(std::span<const TrainingPhoto> photos);
  /// Queues the copy, and waits only for the one before.
  void replace(int index, const TrainingPhoto& photo);

 private:
  TrainingPhoto on_device(int index, TrainingPhoto photo) const;

  Queue& queue_;
  Buffer<std::uint8_t> pixels_;
  Buffer<TrainingPhoto> photos_;
  Buffer<float> depths_, tile_errors_;
  Buffer<DepthPrior> priors_;
  int prior_stride_ = 1;
  std::vector<std::size_t> offsets_, depth_offsets_;

  /// Page-locked, so that copies from it run beside kernels: a `TrainingPhoto`, then its rows.
  std::unique_ptr<void, decltype(&cudaFreeHost)> staging_{nullptr, cudaFreeHost};
  std::size_t most_bytes_ = 0;  ///< Of one photo.
  Event staging_free_;
};

}  // namespace hashlight::cuda
