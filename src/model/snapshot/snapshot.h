#pragma once

#include <filesystem>

#include "model/model.h"

namespace hashlight {

/// Reads a `.hlight`, `.ingp` or `.msgpack` file, told apart by content.
Model load_snapshot(const std::filesystem::path& file);

/// Writes a `.hlight` file atomically. Loading it gives the same values, with the per-level scale
/// filled in. A model that would not load, such as one that has diverged, is refused.
void save_snapshot(const std::filesystem::path& file, const Model& model);

}  // namespace hashlight
