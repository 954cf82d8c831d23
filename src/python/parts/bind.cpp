#include "python/parts/bind.h"

#include "python/parts/gpu_array.h"

namespace hashlight::python {

void bind_parts(pybind11::module_& module) {
  bind_gpu_array(module);
  module.def("is_on_gpu", is_on_gpu);
  bind_network(module);
  bind_lattice(module);
  bind_path_tracer(module);
  // The package exports this module's `__all__`, which are the classes that wrap those above.
  module.def("__getattr__", [](const pybind11::str& name) -> pybind11::object {
    if (const std::string text = name; text.starts_with("_") && text != "__all__") {
      throw pybind11::attribute_error(text);
    }
    return pybind11::module_::import("hashlight.parts").attr(name);
  });
}

}  // namespace hashlight::python
