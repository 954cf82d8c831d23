// The note is a list of erasures, the latest last. Each is one flat list, in which a cell takes its
// cascade, x, y, z and thickness.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "session/edit.h"
#include "session/notes.h"

namespace hashlight {
namespace {

constexpr std::string_view kErasuresNote = "erasures";
constexpr std::size_t kMostNotedCells = 500'000;

std::vector<ErasedCell> read_erased_cells(const JsonNode& numbers) {
  std::vector<ErasedCell> cells;
  for (std::size_t at = 0; at < numbers.size(); at += 5) {
    const auto whole = [&](int i) { return read_int(numbers.at(at + i), {0, 1 << 16}); };
    cells.push_back(
        {{whole(0), {whole(1), whole(2), whole(3)}}, read_float(numbers.at(at + 4), {0, 1e38})});
  }
  return cells;
}

}  // namespace

void EditHistory::note_erasures(Workspace& workspace) const {
  nlohmann::json list;
  std::size_t cells = 0;
  for (std::size_t step = done_.size(); step-- > 0;) {
    const auto* const erasure = std::get_if<Erasure>(&done_[step]);
    if (erasure == nullptr || erasure->cells.empty()) continue;
    cells += erasure->cells.size();
    if (cells > kMostNotedCells || !erasure->splats.empty()) break;
    nlohmann::json& numbers = list.emplace_back();
    for (const auto& [cell, thickness] : erasure->cells) {
      for (const int whole : {cell.cascade, cell.at.x, cell.at.y, cell.at.z})
        numbers.push_back(whole);
      numbers.push_back(std::min(thickness, 1e30F));
    }
  }
  if (list.is_array()) std::reverse(list.begin(), list.end());
  write_note(workspace, kErasuresNote, std::move(list));
}

EditHistory EditHistory::noted_in(const OpenModel& model) {
  if (model.as<Testbed>() == nullptr) return {};
  Workspace& workspace = model.as<Trainable>()->workspace();
  const nlohmann::json json = read_note(workspace, kErasuresNote);
  if (json.is_null()) return {};
  write_note(workspace, kErasuresNote, nullptr);
  EditHistory history;
  try {
    const JsonNode list(json);
    for (std::size_t step = 0; step < list.size(); ++step) {
      history.done_.emplace_back(Erasure{.cells = read_erased_cells(list.at(step))});
    }
  } catch (const Error&) {
    return {};
  }
  return history;
}

}  // namespace hashlight
