#include "python/parts/gpu_array.h"

#include <dlpack/dlpack.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include <bit>
#include <numeric>

#include "core/fail.h"
#include "device/choose.h"
#include "device/gpu.h"
#include "python/call.h"
#include "python/parts/arrays.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

/// A capsule has this name until a consumer takes over its tensor.
constexpr const char* kUnclaimed = "dltensor";

Stream stream_at(std::uintptr_t handle) { return {true, std::bit_cast<void*>(handle)}; }

bool has_gaps(const DLTensor& tensor) {
  std::int64_t stride = 1;
  for (int axis = tensor.ndim - 1; tensor.strides != nullptr && axis >= 0; --axis) {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride) return true;
    stride *= tensor.shape[axis];
  }
  return false;
}

/// What a consumer keeps of a `GpuArray`. It may free it on any thread, without the GIL.
struct Export {
  explicit Export(const GpuArray& array)
      : memory(array.memory), sides(array.shape.begin(), array.shape.end()) {}

  std::shared_ptr<GpuMemory> memory;
  std::vector<std::int64_t> sides;
  DLManagedTensor tensor{
      {memory->data(),
       {kDLCUDA, gpu_in_use()},
       static_cast<int>(sides.size()),
       {kDLFloat, 32, 1},
       sides.data()},
      this,
      [](DLManagedTensor* self) { delete static_cast<Export*>(self->manager_ctx); }};
};

void free_unless_claimed(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, kUnclaimed) == 0) return;
  auto* const tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, kUnclaimed));
  tensor->deleter(tensor);
}

py::tuple dlpack_device(const GpuArray& /*array*/) {
  return py::make_tuple(static_cast<int>(kDLCUDA), gpu_in_use());
}

py::capsule to_dlpack(const GpuArray& array, const py::object& stream,
                      const py::object& /*max_version*/, const py::object& device,
                      const py::object& copy) {
  if (py::bool_(copy) || !(device.is_none() || dlpack_device(array).equal(device))) {
    throw py::buffer_error("a GpuArray only shares its memory; numpy() makes a copy");
  }
  // DLPack's −1 asks for no ordering, and its other numbers are CUDA's own handles.
  const auto number = stream.is_none() ? std::intptr_t{0} : stream.cast<std::intptr_t>();
  if (number != -1) array.memory->share_with(stream_at(number));
  return py::capsule(&(new Export(array))->tensor, kUnclaimed, free_unless_claimed);
}

GpuArray upload(const py::object& values) {
  const Floats floats = floats_on_host("values", values);
  if (const std::string obstacle = start_cuda(); !obstacle.empty()) {
    fail("cannot make an array on a GPU: {}", obstacle);
  }
  GpuArray array(floats.shape);
  without_gil([&] { array.memory->write(floats.data); });
  return array;
}

Array<float> download(const GpuArray& array) {
  Array<float> values(array.shape);
  float* const data = values.mutable_data();
  without_gil([&] { array.memory->read(data); });
  return values;
}

}  // namespace

int gpu_in_use() { return GpuChoice::of_process().settle(0); }

std::size_t count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

GpuArray::GpuArray(Shape sides)
    : shape(std::move(sides)), memory(GpuMemory::allocate(count_of(shape) * sizeof(float))) {}

void bind_gpu_array(py::module_& module) {
  py::class_<GpuArray>(module, "GpuArray",
                       "An array of float32 on the GPU. `torch.from_dlpack` and its kin take it "
                       "without a copy.")
      .def(py::init(&upload), "values"_a, "Copies an array from the host.")
      .def_property_readonly("shape",
                             [](const GpuArray& array) { return py::tuple(py::cast(array.shape)); })
      .def("numpy", download, "Waits for the values, and copies them to the host.")
      .def("__reduce__", refuse_pickle("a GpuArray cannot be pickled; pickle its numpy()"))
      .def("__dlpack_device__", dlpack_device)
      .def("__dlpack__", to_dlpack, py::kw_only(), "stream"_a = py::none(),
           "max_version"_a = py::none(), "dl_device"_a = py::none(), "copy"_a = py::none())
      .def("__repr__",
           [](const GpuArray& array) {
             return fmt::format("<GpuArray of {} float32 on GPU {}>", fmt::join(array.shape, "x"),
                                gpu_in_use());
           })
      .attr("__module__") = "hashlight";
}

bool is_on_gpu(py::handle value) {
  if (!py::hasattr(value, "__dlpack_device__")) return false;
  const py::int_ type = py::tuple(value.attr("__dlpack_device__")())[0];
  return static_cast<int>(type) == kDLCUDA || static_cast<int>(type) == kDLCUDAManaged;
}

Floats borrow_from_gpu(const char* name, py::handle value, Stream stream) {
  use_gpu(py::int_(py::tuple(value.attr("__dlpack_device__")())[1]));
  // DLPack calls the default stream 1. The capsule stays unclaimed, so it frees the tensor itself.
  const auto number = std::max(std::bit_cast<std::uintptr_t>(stream.handle), std::uintptr_t{1});
  py::object capsule = value.attr("__dlpack__")("stream"_a = number);
  const void* const managed = PyCapsule_GetPointer(capsule.ptr(), kUnclaimed);
  if (managed == nullptr) throw py::error_already_set();

  const DLTensor& tensor = static_cast<const DLManagedTensor*>(managed)->dl_tensor;
  if (tensor.dtype.code != kDLFloat || tensor.dtype.bits != 32 || tensor.dtype.lanes != 1) {
    throw py::type_error(fmt::format("{} must be float32 on a GPU; convert it", name));
  }
  Shape shape(tensor.shape, tensor.shape + tensor.ndim);
  const std::uintptr_t address = std::bit_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset;
  if (count_of(shape) > 0 && (has_gaps(tensor) || address % alignof(float) != 0)) {
    throw py::value_error(fmt::format("{} must be contiguous on a GPU; give a copy of it", name));
  }
  return {std::move(capsule), std::bit_cast<float*>(address), std::move(shape)};
}

Stream stream_from(py::handle stream) {
  if (stream.is_none()) return stream_at(0);
  // A bare number is refused, since CUDA would crash on one that is no stream.
  for (const char* const handle : {"cuda_stream", "ptr"}) {
    if (py::hasattr(stream, handle)) return stream_at(stream.attr(handle).cast<std::uintptr_t>());
  }
  throw py::type_error("stream must be a stream of PyTorch or CuPy, or None");
}

}  // namespace hashlight::python
