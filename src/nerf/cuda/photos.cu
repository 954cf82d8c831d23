#include <algorithm>
#include <cstring>
#include <utility>

#include "nerf/cuda/photos.cuh"

namespace hashlight::cuda {

Photos::Photos(Queue& queue, std::span<const TrainingPhoto> photos)
    : queue_(queue), photos_(photos.size()) {
  std::size_t bytes = 0;
  std::size_t depths = 0;
  for (const TrainingPhoto& photo : photos) {
    offsets_.push_back(std::exchange(bytes, bytes + photo.packed_bytes()));
    depth_offsets_.push_back(std::exchange(depths, depths + photo.depth.count()));
    most_bytes_ = std::max(most_bytes_, photo.packed_bytes());
  }
  pixels_.reserve(bytes);
  depths_.reserve(depths);
  tile_errors_.reserve(photos.size() * kTilesPerPhoto);
  queue.clear(tile_errors_.data(), tile_errors_.size());

  for (std::size_t i = 0; i < photos.size(); ++i) {
    const TrainingPhoto& photo = photos[i];
    const std::size_t row = photo.row_bytes();
    check(cudaMemcpy2D(pixels_.data() + offsets_[i], row, photo.bytes, row * photo.stored_step, row,
                       photo.rows(), cudaMemcpyHostToDevice),
          "copying photos to the GPU");
    depths_.upload({photo.depth.depths, photo.depth.count()}, depth_offsets_[i]);
  }
  describe(photos);
}

NetworkView Photos::with_extra_inputs(NetworkView network) const {
  network.extra = photos_.data()->extra;
  network.extra_stride = sizeof(TrainingPhoto) / sizeof(float);
  return network;
}

void Photos::set_priors(const DepthPriors& priors) {
  priors_ = Buffer<DepthPrior>(priors.tiles);
  prior_stride_ = priors.stride;
}

void Photos::describe(std::span<const TrainingPhoto> photos) {
  std::vector<TrainingPhoto> placed;
  placed.reserve(photos.size());
  for (const TrainingPhoto& photo : photos) {
    placed.push_back(on_device(static_cast<int>(placed.size()), photo));
  }
  photos_.upload(placed);
}

void Photos::replace(int index, const TrainingPhoto& photo) {
  if (!staging_) {
    enter_gpu();
    void* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof photo + most_bytes_), "locking host memory");
    staging_.reset(memory);
  }
  staging_free_.wait();
  auto* const header = new (staging_.get()) TrainingPhoto(on_device(index, photo));
  auto* const rows = reinterpret_cast<std::uint8_t*>(header + 1);
  const std::size_t size = photo.row_bytes();
  for (int row = 0; row < photo.rows(); ++row) std::memcpy(rows + row * size, photo.row(row), size);

  const auto send = [&](void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, queue_.stream()),
          "copying photos to the GPU");
  };
  send(pixels_.data() + offsets_[index], rows, photo.rows() * size);
  send(photos_.data() + index, header, sizeof photo);
  queue_.record(staging_free_);
}

TrainingPhoto Photos::on_device(int index, TrainingPhoto photo) const {
  photo.bytes = pixels_.data() + offsets_[index];
  photo.stored_step = 1;
  if (photo.depth.count() > 0) photo.depth.depths = depths_.data() + depth_offsets_[index];
  return photo;
}

}  // namespace hashlight::cuda
