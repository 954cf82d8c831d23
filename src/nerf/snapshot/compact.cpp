#include "nerf/snapshot/compact.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "device/parallel.h"
#include "nerf/snapshot/chunks.h"
#include "nerf/snapshot/formats.h"
#include "nerf/snapshot/quantizer.h"

namespace hashlight {
namespace {

constexpr const char* kCompactType = "compact";
constexpr std::size_t kChunkEntries = 1 << 16;

enum CellState : std::uint8_t { kEmptyCell, kOccupiedCell, kUnseenCell };

/// The entries of a level that make one chunk.
struct GridPiece {
  std::size_t level = 0;
  IndexRange entries;
};

std::vector<GridPiece> pieces_of(const NetworkLayout& layout) {
  std::vector<GridPiece> pieces;
  for (std::size_t level = 0; level < layout.levels.size(); ++level) {
    const std::size_t size = layout.levels[level].size;
    for (std::size_t first = 0; first < size; first += kChunkEntries) {
      pieces.push_back({level, {first, std::min(first + kChunkEntries, size)}});
    }
  }
  return pieces;
}

std::span<const std::uint8_t> from_offset(const JsonNode& entry,
                                          std::span<const std::uint8_t> bytes) {
  return bytes.subspan(entry["offset"].integer({0, static_cast<double>(bytes.size())}));
}

/// Where each grade's multiples start in a chunk, whose grades must account for its size.
std::array<std::size_t, kGrades> locate_grades(const Chunk& chunk, std::size_t entries,
                                               int features) {
  if (chunk.size() < entries) fail_for_damaged_chunk();
  std::array<std::size_t, kGrades> counts{}, starts{};
  for (const std::uint8_t grade : std::span(chunk).first(entries)) {
    if (grade >= kGrades) fail_for_damaged_chunk();
    ++counts[grade];
  }
  std::size_t end = entries;
  for (int grade = 1; grade < kGrades; ++grade) {
    starts[grade] = end;
    end += counts[grade] * features;
  }
  if (end != chunk.size()) fail_for_damaged_chunk();
  return starts;
}

}  // namespace

bool is_compact_array(const JsonNode& entry) { return entry["type"].text() == kCompactType; }

nlohmann::json append_compact_grid(const Model& model, const NetworkLayout& layout,
                                   std::vector<std::uint8_t>& bytes) {
  const std::vector<LevelQuantizer> levels = fit_quantizers(model, layout);
  nlohmann::json entry{{"type", kCompactType}, {"offset", bytes.size()}};
  for (const LevelQuantizer& level : levels) entry["steps"].push_back(level.finest_step());

  const std::vector<GridPiece> pieces = pieces_of(layout);
  const auto parts_of = [&](std::size_t piece) {
    const auto& [level, entries] = pieces[piece];
    std::vector<Chunk> parts(kGrades);  // Grade 0 has no multiples, so its part holds the grades.
    for (std::size_t i = entries.begin; i < entries.end; ++i) {
      const auto [grade, multiples] = levels[level].quantize(i);
      parts[0].push_back(grade);
      for (int f = 0; grade > 0 && f < layout.features; ++f) parts[grade].push_back(multiples[f]);
    }
    return parts;
  };
  append_chunks(pieces.size(), parts_of, bytes);
  return entry;
}

std::vector<float> read_compact_grid(const JsonNode& entry, std::span<const std::uint8_t> bytes,
                                     const NetworkLayout& layout) {
  const int features = layout.features;
  const std::vector<GridPiece> pieces = pieces_of(layout);
  const std::vector<Chunk> chunks =
      read_chunks(from_offset(entry, bytes), pieces.size(), kChunkEntries * (1 + features));
  std::vector<float> weights = large_vector<float>(layout.size);
  parallel_for(pieces.size(), 1, [&](std::size_t piece) {
    const auto& [level, entries] = pieces[piece];
    const Chunk& chunk = chunks[piece];
    const float finest_step = read_float(entry["steps"].at(level));
    std::array<std::size_t, kGrades> next = locate_grades(chunk, entries.size(), features);
    float* values =
        &weights[layout.grid_offset + (layout.levels[level].offset + entries.begin) * features];
    for (const std::uint8_t grade : std::span(chunk).first(entries.size())) {
      for (int f = 0; grade > 0 && f < features; ++f) {
        values[f] =
            step_of_grade(finest_step, grade) * static_cast<std::int8_t>(chunk[next[grade]++]);
      }
      values += features;
    }
  });
  return weights;
}

nlohmann::json append_compact_occupancy(const Model& model, std::vector<std::uint8_t>& bytes) {
  const auto shape = OccupancyShape::of(model.info.config, model.info.framing.extent);
  const float threshold = occupancy_threshold_of(model);
  // Occupied cells come back with their mean thickness, which is above any threshold that results.
  double sum = 0, occupied = 0;
  for (const float thickness : model.occupancy) {
    sum += thickness > threshold ? thickness : 0;
    occupied += thickness > threshold ? 1 : 0;
  }
  nlohmann::json entry{{"type", kCompactType},
                       {"offset", bytes.size()},
                       {"thickness", static_cast<float>(sum / std::max(occupied, 1.0))}};
  const std::size_t cells = shape.cascade_cells();
  const auto parts_of = [&](std::size_t cascade) {
    std::vector<Chunk> parts(1, Chunk(cells));
    std::ranges::transform(std::span(model.occupancy).subspan(cascade * cells, cells),
                           parts[0].begin(), [&](float thickness) {
                             if (thickness < 0) return kUnseenCell;
                             return thickness > threshold ? kOccupiedCell : kEmptyCell;
                           });
    return parts;
  };
  append_chunks(shape.cascades, parts_of, bytes);
  return entry;
}

std::vector<float> read_compact_occupancy(const JsonNode& entry,
                                          std::span<const std::uint8_t> bytes,
                                          OccupancyShape shape) {
  const std::array thicknesses{0.0F, read_float(entry["thickness"]), kUnseen};
  const std::size_t cells = shape.cascade_cells();
  const std::vector<Chunk> cascades = read_chunks(from_offset(entry, bytes), shape.cascades, cells);
  std::vector<float> occupancy = with_room_for<float>(shape.cells());
  for (const Chunk& states : cascades) {
    if (states.size() != cells || std::ranges::max(states) > kUnseenCell) fail_for_damaged_chunk();
    for (const std::uint8_t state : states) occupancy.push_back(thicknesses[state]);
  }
  return occupancy;
}

}  // namespace hashlight
