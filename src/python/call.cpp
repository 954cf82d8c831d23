#include "python/call.h"

#include <cxxabi.h>
#include <unistd.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "core/stopwatch.h"
#include "hashlight/error.h"

namespace hashlight::python {
namespace {

/// Taking the GIL may mean waiting for another thread.
constexpr double kSecondsBetweenUpdates = 0.05;

/// Takes the GIL back. Python ends a daemon thread that does so at exit by unwinding it, which
/// would abort the process, so such a thread sleeps instead.
void with_gil(PyThreadState* state, const std::function<void()>& then) {
  try {
    PyEval_RestoreThread(state);
    then();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

}  // namespace

py::str to_str(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text));
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

void call_for(const py::object& task, const std::function<void(const Listeners&)>& work) {
  // The library rewords the exceptions that pass through it, so Python's goes around it.
  std::exception_ptr raised;
  std::atomic<bool> is_cancelled = false;
  const auto update = [&](std::string_view stage, double share) {
    try {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      task.attr("update")(share, to_str(stage));
    } catch (const std::exception&) {
      raised = std::current_exception();
      is_cancelled = true;
    }
  };

  PyThreadState* const state = PyEval_SaveThread();
  const std::thread::id caller = std::this_thread::get_id();
  Stopwatch since_update;
  const auto progress = [&](std::string_view stage, double share) {
    if (!is_cancelled && std::this_thread::get_id() == caller &&
        since_update.seconds() >= kSecondsBetweenUpdates) {
      with_gil(state, [&] { update(stage, share); });
      PyEval_SaveThread();
      since_update = {};
    }
    if (is_cancelled) throw Error("interrupted");
  };
  std::vector<Message> messages;
  std::exception_ptr failure;
  try {
    work({progress, [&](const Message& message) { messages.push_back(message); }});
  } catch (...) {
    failure = std::current_exception();
  }
  with_gil(state, [] {});

  for (const auto& [kind, text] : messages) {
    task.attr("hear")(to_str(text), kind >= Message::Kind::kWarning);
  }
  if (raised || failure) std::rethrow_exception(raised ? raised : failure);
}

}  // namespace hashlight::python
