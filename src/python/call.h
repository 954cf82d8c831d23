// Calls from Python that take time. They run without the GIL, and Ctrl+C ends them.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <string_view>

#include "hashlight/progress.h"
#include "session/message.h"

namespace hashlight::python {

namespace py = pybind11;

/// File names, and the messages that hold them, need not be UTF-8.
py::str to_str(std::string_view text);

/// A class's `__reduce__`. Without one, pickle's oldest protocols abort the process.
inline auto refuse_pickle(const char* text) {
  return [text](py::handle /*self*/) { throw py::type_error(text); };
}

struct Listeners {
  OnProgress progress;
  OnMessage on_message;
};

/// Runs `work`, which must touch no Python object, without the GIL. Its progress and its messages
/// go to `task`, a `hashlight._task.Task`. What that or a signal handler raises cancels the work at
/// its next progress, and is then raised again.
void call_for(const py::object& task, const std::function<void(const Listeners&)>& work);

}  // namespace hashlight::python
