#pragma once

#include <pybind11/pybind11.h>

namespace hashlight::python {

/// Fills the module hashlight._parts, whose public names the package exports as its own.
void bind_parts(pybind11::module_& module);

}  // namespace hashlight::python
