#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <optional>

#include "hashlight/scene.h"

namespace hashlight::python {

/// What a `hashlight.Scene` wraps.
struct SharedScene {
  std::shared_ptr<const Scene> scene;
  std::optional<SceneOptions> options;  ///< Those that it was opened with, if it comes from files.
};

void bind_scenes(pybind11::module_& module);

}  // namespace hashlight::python
