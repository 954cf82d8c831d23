#include "session/edit.h"

#include <fmt/format.h>

#include <utility>

#include "camera/sub_camera.h"

namespace hashlight {
namespace {

struct Selection {
  std::vector<OccupancyCell> cells;
  std::string outcome;  ///< For the user.
};

Selection select_floaters(Field& field, const Scene* scene, const edit::EraseFloaters& edit,
                          const OnProgress& progress) {
  Floaters floaters = find_floaters(field, scene, edit.options);
  progress("erasing", 0.9);
  return {std::move(floaters.cells),
          fmt::format("removed {} cells of floaters", floaters.occupied)};
}

/// All dabs look before any erases, or each would dig into the hole that the last one left.
Selection select_dabs(Field& field, const edit::EraseDabs& edit, const OnProgress& progress) {
  std::vector<OccupancyCell> cells;
  double done = 0;
  for (const Camera& dab : edit.dabs) {
    progress("finding cells", done++ / std::ssize(edit.dabs));
    const SurfaceMap surface = field.render_surface(dab);
    const float depth = surface.depths.front();
    if (depth <= 0) continue;
    const std::vector<OccupancyCell> ball = cells_in_ball(
        field, surface.points.front(), length_of_pixels(dab.intrinsics, edit.radius, depth));
    cells.insert(cells.end(), ball.begin(), ball.end());
  }
  const char* const outcome = cells.empty() ? "the eraser met no surface" : "";
  return {std::move(cells), outcome};
}

}  // namespace

std::string title_of(const Edit& edit) {
  if (std::holds_alternative<edit::EraseFloaters>(edit)) return "Removing floaters";
  return std::holds_alternative<edit::EraseDabs>(edit) ? "Erasing" : "";
}

std::string EditHistory::apply(const Edit& edit, OpenModel& model, const OnProgress& progress) {
  if (const auto* crop = std::get_if<edit::Crop>(&edit)) {
    if (crop->undoable) record(model.engine().crop());
    model.renderable().set_crop(crop->box);
    return {};
  }
  if (const auto* reframe = std::get_if<edit::Reframe>(&edit)) {
    model.set_frame(reframe->frame);
    return {};
  }
  if (const bool back = std::holds_alternative<edit::Undo>(edit);
      back || std::holds_alternative<edit::Redo>(edit)) {
    take_step(model, back);
    return {};
  }
  Step& step = record(Erasure{});
  auto& testbed = model.require<Testbed>("have parts erased");
  const auto* const dabs = std::get_if<edit::EraseDabs>(&edit);
  const Selection selection =
      dabs != nullptr
          ? select_dabs(*model.as<Field>(), *dabs, progress)
          : select_floaters(testbed, model.scene(), std::get<edit::EraseFloaters>(edit), progress);
  step = testbed.erase(selection.cells);
  return selection.outcome;
}

EditHistory::Step& EditHistory::record(Step step) {
  undone_.clear();
  return done_.emplace_back(std::move(step));
}

void EditHistory::take_step(const OpenModel& model, bool back) {
  std::vector<Step>& from = back ? done_ : undone_;
  if (from.empty()) return;
  Step& step = (back ? undone_ : done_).emplace_back(std::move(from.back()));
  from.pop_back();

  if (auto* const crop = std::get_if<std::optional<CropBox>>(&step)) {
    return model.engine().set_crop(std::exchange(*crop, model.engine().crop()));
  }
  auto& erased = std::get<Erasure>(step);
  if (erased.empty()) return;
  if (back) return model.as<Testbed>()->restore(erased);
  std::vector<OccupancyCell> cells;
  for (const ErasedCell& one : erased) cells.push_back(one.cell);
  erased = model.as<Testbed>()->erase(cells);
}

}  // namespace hashlight
