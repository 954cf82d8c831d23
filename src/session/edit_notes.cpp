// The note is a list of erasures, the latest last. Each has the cells and the splats that it took,
// and says how many of the last balls and selections of the `ErasedShapes` are its own.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "session/edit.h"
#include "session/notes.h"
#include "session/packed_note.h"
#include "splats/checks.h"

namespace hashlight {
namespace {

constexpr std::string_view kErasuresNote = "erasures";
constexpr std::size_t kMostNotedBytes = 48 << 20;
constexpr float kMostThickness = 1e30F;

/// Cells that follow each other along x.
struct CellRun {
  std::uint16_t cascade, x, y, z, length;

  OccupancyCell cell(int index) const { return {cascade, {x + index, y, z}}; }
};

std::vector<CellRun> runs_of(std::span<const ErasedCell> cells) {
  const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
  std::vector<CellRun> runs;
  OccupancyCell next{-1};
  for (const ErasedCell& one : cells) {
    const auto [cascade, at] = one.cell;
    if (cascade != next.cascade || at != next.at) {
      runs.push_back({narrow(cascade), narrow(at.x), narrow(at.y), narrow(at.z), 0});
    }
    next = runs.back().cell(++runs.back().length);
  }
  return runs;
}

std::vector<ErasedCell> read_cell_runs(const JsonNode& step) {
  const std::vector<float> thickness = unpack_array<float>(step["thickness"]);
  std::vector<ErasedCell> cells;
  for (const CellRun& run : unpack_array<CellRun>(step["runs"])) {
    if (run.length > thickness.size() - cells.size()) step["thickness"].refuse("is cut short");
    for (int i = 0; i < run.length; ++i) cells.push_back({run.cell(i), thickness[cells.size()]});
  }
  const auto is_usable = [](float value) { return value >= 0 && value <= kMostThickness; };
  if (!std::ranges::all_of(thickness, is_usable)) step["thickness"].refuse("is out of range");
  return cells;
}

/// An erasure may also be one flat list, in which a cell takes its cascade, x, y, z and thickness.
std::vector<ErasedCell> read_cell_list(const JsonNode& numbers) {
  std::vector<ErasedCell> cells;
  for (std::size_t at = 0; at < numbers.size(); at += 5) {
    const auto whole = [&](int i) { return read_int(numbers.at(at + i), {0, 1 << 16}); };
    cells.push_back(
        {{whole(0), {whole(1), whole(2), whole(3)}}, read_float(numbers.at(at + 4), {0, 1e38})});
  }
  return cells;
}

/// Takes as many off the end of `items` as `count` says.
template <typename T>
std::vector<T> take_last(std::vector<T>& items, const JsonNode& count) {
  const auto first = items.end() - count.integer({0, static_cast<double>(items.size())});
  std::vector<T> last(first, items.end());
  items.erase(first, items.end());
  return last;
}

}  // namespace

void EditHistory::note_erasures(Workspace& workspace) const {
  nlohmann::json list;
  std::size_t bytes = 0;
  for (std::size_t step = done_.size(); step-- > 0;) {
    const auto* const erasure = std::get_if<Erasure>(&done_[step]);
    if (erasure == nullptr || (erasure->cells.empty() && erasure->shapes.empty())) continue;
    const std::vector<CellRun> runs = runs_of(erasure->cells);
    bytes += runs.size() * sizeof(CellRun) + erasure->cells.size() * sizeof(float) +
             erasure->splats.size() * sizeof(Splat);
    if (bytes > kMostNotedBytes) break;
    std::vector<float> thickness;
    for (const ErasedCell& one : erasure->cells) {
      thickness.push_back(std::min(one.thickness, kMostThickness));
    }
    list.push_back({{"runs", pack_array(runs)},
                    {"thickness", pack_array(thickness)},
                    {"splats", pack_array(erasure->splats)},
                    {"balls", erasure->shapes.balls.size()},
                    {"selections", erasure->shapes.selections.size()}});
  }
  if (list.is_array()) std::reverse(list.begin(), list.end());
  write_note(workspace, kErasuresNote, std::move(list));
}

EditHistory EditHistory::noted_in(const OpenModel& model) {
  if (model.as<Trainable>() == nullptr) return {};
  Workspace& workspace = model.as<Trainable>()->workspace();
  const nlohmann::json json = read_note(workspace, kErasuresNote);
  if (json.is_null()) return {};
  write_note(workspace, kErasuresNote, nullptr);
  ErasedShapes shapes = erased_shapes(workspace);
  const auto read_erasure = [&](const JsonNode& step) {
    if (step.json().is_array()) return Erasure{.cells = read_cell_list(step)};
    Erasure erasure{
        read_cell_runs(step),
        {take_last(shapes.balls, step["balls"]), take_last(shapes.selections, step["selections"])},
        unpack_array<Splat>(step["splats"])};
    if (!std::ranges::all_of(erasure.splats, splats::is_usable))
      step["splats"].refuse("are damaged");
    return erasure;
  };
  EditHistory history;
  try {
    const JsonNode list(json);
    for (std::size_t step = list.size(); step-- > 0;) {
      history.done_.emplace_back(read_erasure(list.at(step)));
    }
  } catch (const Error&) {
    return {};
  }
  std::ranges::reverse(history.done_);
  return history;
}

}  // namespace hashlight
