#pragma once

#include <string>

#include "hashlight/scene.h"

namespace hashlight {

/// What `--inspect` prints: a JSON object with the lists `frames` and `skipped`, one item a line.
/// It ends in a line break.
std::string inspect_json(const Scene& scene);

}  // namespace hashlight
