#pragma once

#include <pybind11/pybind11.h>

namespace hashlight::python {

/// Fills the module hashlight._parts, which python/hashlight/parts wraps.
void bind_parts(pybind11::module_& module);

void bind_network(pybind11::module_& module);
void bind_lattice(pybind11::module_& module);
void bind_path_tracer(pybind11::module_& module);

}  // namespace hashlight::python
