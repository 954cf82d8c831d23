// All that differs between the CPU and CUDA: memory, and how a job's items are spread over threads.
#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "path_tracer/model/backward.h"
#include "path_tracer/model/boundary.h"
#include "path_tracer/model/forward.h"
#include "path_tracer/model/interior.h"
#include "path_tracer/model/refit.h"
#include "path_tracer/model/texel_checks.h"

namespace hashlight::tracing {

using Job =
    std::variant<GatherTriangles, FitBoxes, Forward, Develop, FindFirstHits, Backward, FoldCopies,
                 Interior, EdgeSamples<Silhouettes>, EdgeSamples<Shadows>, CountBadTexels>;

/// Calls take effect in their order, though `run` may return before its job has ended.
class Executor {
 public:
  virtual ~Executor() = default;

  /// The memory suits any alignment up to 64 bytes.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Either side may be the host's memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  /// Does the job's items from 0 up to `count`.
  virtual void run(const Job& job, std::uint32_t count) = 0;
  /// Waits for all jobs, and returns the rays that they have traced since the last call.
  virtual std::int64_t finish() = 0;

  /// As for `Renderable`. The picture is in the executor's memory.
  virtual std::unique_ptr<SharedTexture> share_texture(unsigned name) = 0;
  virtual void write_texture(Rgba* picture, int width, int height, SharedTexture& texture) = 0;
};

std::unique_ptr<Executor> make_cpu_executor();
std::unique_ptr<Executor> make_cuda_executor();

/// An array in an executor's memory.
template <typename T>
class Array {
 public:
  explicit Array(Executor& executor) : executor_(&executor) {}

  /// Null while it is empty.
  T* data() const { return size_ > 0 ? static_cast<T*>(memory_.get()) : nullptr; }
  std::size_t size() const { return size_; }

  /// The content is then undefined.
  void resize(std::size_t size) {
    if (size > capacity_) {
      memory_.reset();
      size_ = capacity_ = 0;
      memory_ = executor_->allocate(size * sizeof(T));
      capacity_ = size;
    }
    size_ = size;
  }

  void assign_zeros(std::size_t size) {
    resize(size);
    if (size > 0) executor_->clear(data(), size * sizeof(T));
  }
  void assign(std::span<const T> values) {
    resize(values.size());
    write(0, values);
  }
  void write(std::size_t first, std::span<const T> values) {
    if (!values.empty()) executor_->copy(data() + first, values.data(), values.size_bytes());
  }

  std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0) executor_->copy(values.data(), data() + first, count * sizeof(T));
    return values;
  }
  std::vector<T> read() const { return read(0, size_); }

 private:
  Executor* executor_;
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace hashlight::tracing
