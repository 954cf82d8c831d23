#include <algorithm>
#include <cstring>

#include "backend/cuda/photos.cuh"

namespace hashlight::cuda {

Photos::Photos(Queue& queue, std::span<const TrainingPhoto> photos) : queue_(queue) {
  std::size_t bytes = 0;
  for (const TrainingPhoto& photo : photos) {
    offsets_.push_back(bytes);
    bytes += photo.packed_bytes();
    most_bytes_ = std::max(most_bytes_, photo.packed_bytes());
  }
  pixels_.reserve(bytes);

  std::vector<TrainingPhoto> placed;
  for (const TrainingPhoto& photo : photos) {
    const int index = static_cast<int>(placed.size());
    const std::size_t row = photo.row_bytes();
    check(cudaMemcpy2D(pixels_.data() + offsets_[index], row, photo.bytes, row * photo.stored_step,
                       row, photo.rows(), cudaMemcpyHostToDevice),
          "copying photos to the GPU");
    placed.push_back(on_device(index, photo));
  }
  photos_ = Buffer<TrainingPhoto>(placed);
}

void Photos::replace(int index, const TrainingPhoto& photo) {
  if (!staging_) {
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
  return photo;
}

}  // namespace hashlight::cuda
