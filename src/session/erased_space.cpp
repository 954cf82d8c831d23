#include "session/erased_space.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_node.h"
#include "nerf/model/occupancy.h"
#include "session/notes.h"

namespace hashlight {
namespace {

constexpr std::string_view kErasedBallsNote = "erased";
constexpr std::string_view kErasedSelectionsNote = "erased_selections";

/// Null if no cell is erased.
SplatModel::Region erased_part_of(Testbed& field) {
  const OccupiedCells erased = field.erased_cells();
  if (erased.cells.empty()) return nullptr;
  const OccupancyShape shape{erased.log2_side, erased.cascades};
  std::vector<bool> marks(shape.cells());
  for (const OccupancyCell cell : erased.cells) marks[shape.index(cell)] = true;
  return [shape, marks = std::move(marks), framing = field.framing()](Vec3d point) {
    const Vec3 in_model = framing.to_model(point).as<float>();
    return shape.contains(in_model) && marks[shape.index(shape.locate(in_model).cell())];
  };
}

}  // namespace

bool ErasedShapes::contain(Vec3d point) const {
  const auto in_ball = [&](const ErasedBall& ball) {
    return dot(point - ball.center, point - ball.center) < ball.radius * ball.radius;
  };
  const auto is_selected = [&](const Selection& selection) { return selection.contains(point); };
  return std::ranges::any_of(balls, in_ball) || std::ranges::any_of(selections, is_selected);
}

ErasedShapes erased_shapes(const Workspace& workspace) {
  const nlohmann::json noted_balls = read_note(workspace, kErasedBallsNote);
  const nlohmann::json noted_selections = read_note(workspace, kErasedSelectionsNote);
  const JsonNode balls(noted_balls), selections(noted_selections);
  ErasedShapes shapes;
  try {
    for (std::size_t ball = 0; ball < balls.size(); ++ball) {
      const auto at = [&](int i) { return balls.at(ball).at(i).number(); };
      shapes.balls.push_back({{at(0), at(1), at(2)}, at(3)});
    }
    for (std::size_t i = 0; i < selections.size(); ++i) {
      shapes.selections.push_back(Selection::from_json(selections.at(i)));
    }
  } catch (const Error&) {
    return {};
  }
  return shapes;
}

void set_erased_shapes(Workspace& workspace, const ErasedShapes& shapes) {
  nlohmann::json balls, selections;
  for (const auto& [center, radius] : shapes.balls) {
    balls.push_back({center.x, center.y, center.z, radius});
  }
  for (const Selection& selection : shapes.selections) selections.push_back(selection.to_json());
  write_note(workspace, kErasedBallsNote, std::move(balls));
  write_note(workspace, kErasedSelectionsNote, std::move(selections));
}

SplatModel::Region erased_space(const OpenModel& model) {
  auto* const field = model.as<Testbed>();
  SplatModel::Region cells = field != nullptr ? erased_part_of(*field) : nullptr;
  ErasedShapes shapes = erased_shapes(model.as<Trainable>()->workspace());
  if (shapes.empty()) return cells;
  return [cells = std::move(cells), shapes = std::move(shapes)](Vec3d point) {
    return (cells && cells(point)) || shapes.contain(point);
  };
}

}  // namespace hashlight
