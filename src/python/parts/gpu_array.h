// GPU arrays, to and from other libraries through DLPack.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <vector>

#include "device/gpu_memory.h"

namespace hashlight::python {

namespace py = pybind11;

using Shape = std::vector<py::ssize_t>;

std::size_t count_of(const Shape& shape);

/// A `hashlight.GpuArray`: floats in rows without gaps, which other libraries can take.
struct GpuArray {
  explicit GpuArray(Shape sides);

  Shape shape;
  std::shared_ptr<GpuMemory> memory;
};

void bind_gpu_array(py::module_& module);

/// The number of the process's GPU, once that has work.
int gpu_in_use();

/// Whether `value` says through DLPack that it lies on a GPU.
bool is_on_gpu(py::handle value);

/// Floats in rows without gaps, for as long as their `owner` lives.
struct Floats {
  py::object owner;
  float* data = nullptr;
  Shape shape;
};

/// Another library's array, without a copy. Later work on `stream` follows the work that made it.
/// `name` is for the errors that any other type, layout or GPU raises.
Floats borrow_from_gpu(const char* name, py::handle value, Stream stream);

/// The CUDA stream behind a stream object of PyTorch or CuPy. None is the default stream.
Stream stream_from(py::handle stream);

}  // namespace hashlight::python
