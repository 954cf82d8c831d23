#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "nerf/model/model.h"

namespace hashlight {

/// What a run had used of its budget when it was saved. Zero unless some budget remained.
struct BudgetUse {
  std::int64_t steps = 0;
  double seconds = 0;
};

struct Snapshot {
  Model model;
  BudgetUse unfinished;
};

/// Reads a `.hlight`, `.ingp` or `.msgpack` file, told apart by content.
Snapshot read_snapshot(const std::filesystem::path& file);
inline Model load_snapshot(const std::filesystem::path& file) { return read_snapshot(file).model; }

/// Whether training has made any of a model's numbers infinite or NaN.
bool has_diverged(const Model& model);

/// Whether `file`'s name asks for instant-ngp's format.
bool names_instant_ngp_snapshot(const std::filesystem::path& file);

/// Throws if the format that `file`'s name asks for cannot hold a model of this config.
void check_snapshot_form(const std::filesystem::path& file, const Config& config);

/// Writes atomically: instant-ngp's format if the name ends in .ingp or .msgpack, and else ours.
/// Loading ours gives the same values, with the per-level scale filled in. A model that would not
/// load, such as one that has diverged, is refused. Only our format keeps the `splats`.
void save_snapshot(const std::filesystem::path& file, const Model& model, BudgetUse unfinished = {},
                   std::span<const std::uint8_t> splats = {});
/// Those bytes. It leaves the checksum to `read_snapshot`.
std::vector<std::uint8_t> read_splat_bytes(const std::filesystem::path& file);

/// Throws if `file`'s name asks for a format that has no compact form.
void check_compact_name(const std::filesystem::path& file);
bool is_compact_snapshot(const std::filesystem::path& file);

/// Writes a small, lossy `.hlight` file atomically. The optimizer state is left out, but tells
/// which weights deserve the bits.
void save_compact_snapshot(const std::filesystem::path& file, const Model& model,
                           std::span<const std::uint8_t> splats = {});

}  // namespace hashlight
