#include "python/parts/bind.h"

namespace hashlight::python {

void bind_parts(pybind11::module_& /*module*/) {}

}  // namespace hashlight::python
