#include "python/parts/arrays.h"

#include <fmt/format.h>

#include "python/call.h"

namespace hashlight::python {
namespace {

Shape shape_of(const py::array& array) { return {array.shape(), array.shape() + array.ndim()}; }

bool overlap(const Floats& a, const Floats& b) {
  const std::span<float> x = items_of(a), y = items_of(b);
  const std::less before;
  return !x.empty() && !y.empty() && before(x.data(), y.data() + y.size()) &&
         before(y.data(), x.data() + x.size());
}

}  // namespace

void without_gil(const std::function<void()>& work) {
  call_for(py::none(), [&](const Listeners& /*listeners*/) { work(); });
}

Floats floats_on_host(const char* name, py::handle value) {
  if (is_on_gpu(value)) {
    throw py::value_error(fmt::format("{} must be on the host, not on a GPU; copy it", name));
  }
  const py::array given(py::reinterpret_borrow<py::object>(value));
  if (std::string_view("fiu").find(given.dtype().kind()) == std::string_view::npos) {
    throw py::type_error(fmt::format("{} must be an array of real numbers, not of {}", name,
                                     std::string(py::str(given.dtype()))));
  }
  const Array<float> floats(given);
  return {floats, const_cast<float*>(floats.data()), shape_of(floats)};
}

CallArrays::CallArrays(const py::dict& keywords, const char* first)
    : keywords_(keywords), first_(first) {
  if (is_on_gpu(keywords_[first])) {
    stream_ = stream_from(keywords_["stream"]);
  } else if (keywords_.has("stream")) {
    throw py::value_error(fmt::format("a stream is for arrays on a GPU, but {} is not", first));
  }
}

Floats CallArrays::take(const char* name, const Shape& shape) {
  const py::object value = keywords_[name];
  if (is_on_gpu(value) != on_gpu()) {
    throw py::value_error(
        fmt::format("{} must be on {}, as {} is", name, on_gpu() ? "the GPU" : "the host", first_));
  }
  Floats floats = on_gpu() ? borrow_from_gpu(name, value, stream_) : floats_on_host(name, value);
  check_shape(name, floats.shape, shape);
  return floats;
}

Floats CallArrays::input(const char* name, const Shape& shape) {
  return taken_.emplace_back(take(name, shape));
}

Floats CallArrays::output(const char* name, const Shape& shape) {
  const py::object value = keywords_[name];
  if (value.is(py::bool_(true))) return new_output(shape);
  if (value.is(py::bool_(false))) {
    outputs_.append(py::none());
    return {};
  }
  if (!is_on_gpu(value) && !(Array<float>::check_(value) && py::array(value).writeable())) {
    throw py::type_error(fmt::format("{} must be a writable, contiguous array of float32", name));
  }
  const Floats floats = take(name, shape);
  if (std::ranges::any_of(taken_, [&](const Floats& other) { return overlap(floats, other); })) {
    throw py::value_error(fmt::format("{} shares its memory with another argument", name));
  }
  add_output(value);
  return taken_.emplace_back(floats);
}

Floats CallArrays::new_output(const Shape& shape) {
  if (on_gpu()) {
    const GpuArray array(shape);
    const py::object owner = py::cast(array);
    add_output(owner);
    return {owner, static_cast<float*>(array.memory->data()), shape};
  }
  Array<float> array(shape);
  add_output(array);
  return {array, array.mutable_data(), shape};
}

void CallArrays::add_output(const py::object& array) {
  outputs_.append(array);
  if (py::isinstance<GpuArray>(array)) written_.push_back(array.cast<const GpuArray&>().memory);
}

void CallArrays::run(const std::function<void(Stream)>& work) {
  const bool waits = on_gpu() && !keywords_.has("stream");
  without_gil([&] {
    work(stream_);
    for (const auto& memory : written_) memory->written_on(stream_);
    if (waits) finish_stream(stream_);
  });
}

}  // namespace hashlight::python
