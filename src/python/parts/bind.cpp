#include "python/parts/bind.h"

#include "python/parts/gpu_array.h"

namespace hashlight::python {

void bind_parts(pybind11::module_& module) {
  bind_gpu_array(module);
  module.def("is_on_gpu", is_on_gpu);
  bind_network(module);
  bind_lattice(module);
  bind_path_tracer(module);
}

}  // namespace hashlight::python
