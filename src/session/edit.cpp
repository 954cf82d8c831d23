#include "session/edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camera/sub_camera.h"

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
  auto& erasure = std::get<Erasure>(record(Erasure{}));
  if (const auto* const dabs = std::get_if<edit::EraseDabs>(&edit)) {
    model.require<Trainable>("have parts erased");
    const std::vector<ErasedBall> balls = balls_under(*dabs, model, progress);
    if (balls.empty()) return "the eraser met no surface";
    if (!model.shows_splats()) {
      erasure.make(model, cells_in(balls, *model.as<Testbed>(), progress));
      return {};
    }
    erasure.balls = balls;
    erasure.make(model, {});
    return fmt::format("erased {} splats", erasure.splats.size());
  }
  model.share_settings();
  const Floaters floaters =
      find_floaters(model.require<Testbed>("have floaters removed"), model.scene(),
                    std::get<edit::EraseFloaters>(edit).options);
  progress("erasing", 0.9);
  erasure.make(model, floaters.cells);
  return fmt::format(
      "removed {} cells of floaters{}", floaters.occupied,
      erasure.splats.empty() ? "" : fmt::format(", and {} splats", erasure.splats.size()));
}

void EditHistory::forget_splats() {
  for (Step& step : done_) {
    if (auto* const erasure = std::get_if<Erasure>(&step)) erasure->splats = {};
  }
}

/// Erases the `chosen` cells and its own balls, and keeps what was in them.
void EditHistory::Erasure::make(const OpenModel& model, std::span<const OccupancyCell> chosen) {
  if (!chosen.empty()) cells = model.as<Testbed>()->erase(chosen);
  if (!balls.empty()) {
    Workspace& workspace = model.as<Trainable>()->workspace();
    std::vector<ErasedBall> all = erased_balls(workspace);
    all.insert(all.end(), balls.begin(), balls.end());
    set_erased_balls(workspace, all);
  }
  if (auto* const engine = model.as<SplatModel>()) splats = engine->keep_empty(erased_space(model));
}

void EditHistory::Erasure::take_back(const OpenModel& model) {
  if (!cells.empty()) model.as<Testbed>()->restore(cells);
  if (!balls.empty()) {
    Workspace& workspace = model.as<Trainable>()->workspace();
    const std::vector<ErasedBall> all = erased_balls(workspace);
    set_erased_balls(workspace, std::span(all).first(all.size() - balls.size()));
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
  auto& erasure = std::get<Erasure>(step);
  if (back) return erasure.take_back(model);
  std::vector<OccupancyCell> cells;
  for (const ErasedCell& one : erasure.cells) cells.push_back(one.cell);
  erasure.make(model, cells);
}

}  // namespace hashlight
