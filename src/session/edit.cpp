#include "session/edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camera/sub_camera.h"
#include "camera/world_frame.h"
#include "extract/subject.h"
#include "session/selected.h"

namespace hashlight {
namespace {

/// All dabs look before any erases, or each would dig into the hole that the last one left.
std::vector<ErasedBall> balls_under(const edit::EraseDabs& edit, const OpenModel& model,
                                    const OnProgress& progress) {
  const Similarity to_dataset = inverse(model.frame().from_dataset);
  std::vector<ErasedBall> balls;
  double done = 0;
  for (const Camera& dab : edit.dabs) {
    progress("finding the surface", done++ / std::ssize(edit.dabs));
    const SurfaceMap surface = model.renderable().render_surface(dab);
    const float depth = surface.depths.front();
    if (depth <= 0) continue;
    balls.push_back({to_dataset(surface.points.front()),
                     to_dataset.scale * length_of_pixels(dab.intrinsics, edit.radius, depth)});
  }
  return balls;
}

std::vector<OccupancyCell> cells_in(std::span<const ErasedBall> balls, Field& field,
                                    const OnProgress& progress) {
  std::vector<OccupancyCell> cells;
  double done = 0;
  for (const auto& [center, radius] : balls) {
    progress("finding cells", done++ / std::ssize(balls));
    std::ranges::copy(cells_in_ball(field, center, radius), std::back_inserter(cells));
  }
  return cells;
}

template <typename T>
void drop_last(std::vector<T>& items, std::size_t count) {
  items.resize(items.size() - std::min(count, items.size()));
}

std::string and_splats(std::span<const Splat> splats) {
  return splats.empty() ? "" : fmt::format(", and {} splats", splats.size());
}

}  // namespace

std::string title_of(const Edit& edit) {
  if (std::holds_alternative<edit::EraseFloaters>(edit)) return "Removing floaters";
  if (std::holds_alternative<edit::Select>(edit)) return "Selecting";
  if (std::holds_alternative<edit::EraseSelection>(edit)) return "Removing the selection";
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
  if (const auto* const change = std::get_if<edit::Select>(&edit)) {
    record(selection_);
    select(*change, model, progress);
    return {};
  }
  auto& erasure = std::get<Erasure>(record(Erasure{}));
  if (std::holds_alternative<edit::EraseSelection>(edit)) return erase_selection(erasure, model);
  if (const auto* const dabs = std::get_if<edit::EraseDabs>(&edit)) {
    model.require<Trainable>("have parts erased");
    const std::vector<ErasedBall> balls = balls_under(*dabs, model, progress);
    if (balls.empty()) return "the eraser met no surface";
    if (!model.shows_splats()) {
      erasure.make(model, cells_in(balls, *model.as<Testbed>(), progress));
      return {};
    }
    erasure.shapes.balls = balls;
    erasure.make(model, {});
    return fmt::format("erased {} splats", erasure.splats.size());
  }
  model.share_settings();
  const Floaters floaters =
      find_floaters(model.require<Testbed>("have floaters removed"), model.scene(),
                    std::get<edit::EraseFloaters>(edit).options);
  progress("erasing", 0.9);
  erasure.make(model, floaters.cells);
  return fmt::format("removed {} cells of floaters{}", floaters.occupied,
                     and_splats(erasure.splats));
}

void EditHistory::select(const edit::Select& select, const OpenModel& model,
                         const OnProgress& progress) {
  model.require<Trainable>("have parts selected");
  if (const auto* const drawn = std::get_if<edit::Drawn>(&select.what)) {
    const Camera camera = moved(drawn->camera, inverse(model.frame().from_dataset));
    return selection_.combine(select.mode,
                              Stencil::of(model.engine(), camera, drawn->outline, drawn->reach));
  }
  if (std::holds_alternative<Everything>(select.what)) {
    return selection_.combine(select.mode, Everything{});
  }
  model.share_settings();
  auto& field = model.require<Testbed>("be isolated");
  const CropBox subject = Subject::find(field, model.scene(), progress).box();
  selection_.combine(SelectMode::kReplace, Everything{});
  selection_.combine(SelectMode::kSubtract, subject);
}

std::string EditHistory::erase_selection(Erasure& erasure, const OpenModel& model) {
  const std::size_t count = Selected::of(selection_, model).count;
  if (count == 0) return "nothing is selected";
  if (!model.shows_splats()) {
    erasure.make(model, cells_in(selection_, *model.as<Testbed>()));
  } else if (std::cmp_less(count, model.as<SplatModel>()->count())) {
    erasure.shapes.selections = {selection_};
    erasure.make(model, {});
  } else {
    fail("cannot remove all of the splats; take some out of the selection");
  }
  erasure.selection = std::exchange(selection_, {});
  if (model.shows_splats()) return fmt::format("removed {} splats", erasure.splats.size());
  return fmt::format("removed {} cells{}", count, and_splats(erasure.splats));
}

void EditHistory::forget_splats() {
  for (Step& step : done_) {
    if (auto* const erasure = std::get_if<Erasure>(&step)) erasure->splats = {};
  }
}

/// Erases the `chosen` cells and its own shapes, and keeps what was in them.
void EditHistory::Erasure::make(const OpenModel& model, std::span<const OccupancyCell> chosen) {
  if (!chosen.empty()) cells = model.require<Testbed>("have cells erased").erase(chosen);
  if (!shapes.empty()) {
    Workspace& workspace = model.as<Trainable>()->workspace();
    ErasedShapes all = erased_shapes(workspace);
    std::ranges::copy(shapes.balls, std::back_inserter(all.balls));
    std::ranges::copy(shapes.selections, std::back_inserter(all.selections));
    set_erased_shapes(workspace, all);
  }
  if (auto* const engine = model.as<SplatModel>()) splats = engine->keep_empty(erased_space(model));
}

void EditHistory::Erasure::take_back(const OpenModel& model) {
  if (!cells.empty()) model.require<Testbed>("have cells restored").restore(cells);
  if (!shapes.empty()) {
    Workspace& workspace = model.as<Trainable>()->workspace();
    ErasedShapes all = erased_shapes(workspace);
    drop_last(all.balls, shapes.balls.size());
    drop_last(all.selections, shapes.selections.size());
    set_erased_shapes(workspace, all);
  }
  if (auto* const engine = model.as<SplatModel>()) {
    engine->keep_empty(erased_space(model));
    engine->restore(std::exchange(splats, {}));
  }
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
  if (auto* const other = std::get_if<Selection>(&step)) return std::swap(selection_, *other);
  auto& erasure = std::get<Erasure>(step);
  if (erasure.selection) std::swap(selection_, *erasure.selection);
  if (back) return erasure.take_back(model);
  std::vector<OccupancyCell> cells;
  for (const ErasedCell& one : erasure.cells) cells.push_back(one.cell);
  erasure.make(model, cells);
}

}  // namespace hashlight
