// The arrays that a call from Python reads and writes.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "hashlight/device.h"
#include "python/keywords.h"
#include "python/parts/gpu_array.h"

namespace hashlight::python {

/// For work that has no progress to tell.
void without_gil(const std::function<void()>& work);

/// Any array of real numbers on the host, converted if it must be.
Floats floats_on_host(const char* name, py::handle value);

/// A NumPy array that takes over `values`, whose items consist of `Number`s.
template <typename Number, typename T>
py::array to_numpy(std::vector<T> values, const Shape& shape) {
  const auto* const kept = new std::vector<T>(std::move(values));
  const py::capsule owner(kept, [](void* old) { delete static_cast<std::vector<T>*>(old); });
  return Array<Number>(shape, reinterpret_cast<const Number*>(kept->data()), owner);
}

/// All the arrays of one call, which lie either on the host or on the GPU. Its members raise
/// `TypeError` or `ValueError` with the name of an array that does not fit.
class CallArrays {
 public:
  /// The keyword `first` decides where that is, and `stream` where a GPU's work is queued.
  CallArrays(const py::dict& keywords, const char* first);

  bool on_gpu() const { return stream_.cuda; }

  /// A side of −1 may have any length.
  Floats input(const char* name, const Shape& shape);
  /// The keyword is an array to write into, True for a new one, or False for none.
  Floats output(const char* name, const Shape& shape);
  Floats new_output(const Shape& shape);

  /// Runs without the GIL. It waits for the GPU unless the caller has named a stream.
  void run(const std::function<void(Stream)>& work);
  /// The outputs in their order, with None for those that were not wanted.
  py::list outputs() const { return outputs_; }

 private:
  Floats take(const char* name, const Shape& shape);
  void add_output(const py::object& array);

  Keywords keywords_;
  const char* first_;
  Stream stream_;
  std::vector<Floats> taken_;
  py::list outputs_;
  std::vector<std::shared_ptr<GpuMemory>> written_;
};

/// A copy of a keyword's array on the host, as items that consist of `Number`s.
template <typename T, typename Number = float>
std::vector<T> vectors_from(const Keywords& keywords, const char* name,
                            std::initializer_list<py::ssize_t> shape) {
  const Array<Number> numbers = keywords.array<Number>(name, shape);
  std::vector<T> items(numbers.nbytes() / sizeof(T));
  if (!items.empty())
    std::memcpy(static_cast<void*>(items.data()), numbers.data(), numbers.nbytes());
  return items;
}

/// The floats as items of type `T`.
template <typename T = float>
std::span<T> items_of(const Floats& floats) {
  const std::size_t bytes = floats.data == nullptr ? 0 : count_of(floats.shape) * sizeof(float);
  return {reinterpret_cast<T*>(floats.data), bytes / sizeof(T)};
}

}  // namespace hashlight::python
