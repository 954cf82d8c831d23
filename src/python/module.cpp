// The extension behind the Python package. Users see python/hashlight, which wraps it and holds the
// documentation.
#include <filesystem>

#include "hashlight/files.h"
#include "hashlight/gpu.h"
#include "python/keywords.h"
#include "python/model.h"
#include "python/parts/bind.h"
#include "python/scenes.h"

namespace hashlight::python {
namespace {

void translate_errors() {
  static const py::handle error =
      py::object(py::module_::import("hashlight._errors").attr("Error")).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& failure) {
      PyErr_SetObject(error.ptr(), to_str(failure.what()).ptr());
    } catch (const std::filesystem::filesystem_error& failure) {
      PyErr_SetObject(error.ptr(), to_str(failure.what()).ptr());
    }
  });
}

bool holds_model(const py::object& task, const py::kwargs& given) {
  const std::filesystem::path path = Keywords(given).path("path");
  FileKind kind{};
  call_for(task, [&](const Listeners& /*listeners*/) { kind = file_kind(path); });
  return kind == FileKind::kSnapshot;
}

void choose_gpu(const py::kwargs& given) {
  int index = 0;
  Keywords(given).read("device", index, 0, 1e6);
  use_gpu(index);
}

void bind_all(py::module_& module) {
  module.attr("__version__") = HASHLIGHT_VERSION;
  translate_errors();
  module.def("gpu_count", gpu_count).def("use_gpu", choose_gpu).def("holds_model", holds_model);
  bind_scenes(module);
  ModelClass model(module, "Model");
  bind_model(model);
  bind_pictures(model);
  bind_exports(model);

  auto parts = py::reinterpret_borrow<py::module_>(PyImport_AddModule("hashlight._parts"));
  py::module_::import("hashlight").attr("_parts") = parts;
  bind_parts(parts);
}

}  // namespace
}  // namespace hashlight::python

PYBIND11_MODULE(_core, module) { hashlight::python::bind_all(module); }
