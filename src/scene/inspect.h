#pragma once

#include <string>

#include "hashlight/scene.h"

namespace hashlight {

/// What `--inspect` prints: a JSON object with the lists `frames` and `skipped`, one item a line.
/// It ends in a line break. A `config`, which is JSON already, becomes a third member.
std::string inspect_json(const Scene& scene, const std::string& config = "");

}  // namespace hashlight
