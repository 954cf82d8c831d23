// The extension behind the Python package. Its users see python/hashlight, which wraps it.
#include <pybind11/pybind11.h>

#include "hashlight/error.h"
#include "python/parts/bind.h"

namespace py = pybind11;

PYBIND11_MODULE(_core, module) {
  module.attr("__version__") = HASHLIGHT_VERSION;
  auto& error = py::register_exception<hashlight::Error>(module, "Error", PyExc_RuntimeError);
  error.attr("__module__") = "hashlight";
  error.doc() = "A failure that the user can act on. Its text gives the cause and the remedy.";

  auto parts = py::reinterpret_borrow<py::module_>(PyImport_AddModule("hashlight._parts"));
  py::module_::import("hashlight").attr("_parts") = parts;
  hashlight::python::bind_parts(parts);
}
