#include "session/erased_space.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_node.h"
#include "nerf/model/occupancy.h"
#include "session/notes.h"

namespace hashlight {
namespace {

constexpr std::string_view kErasedNote = "erased";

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

std::vector<ErasedBall> erased_balls(const Workspace& workspace) {
  const nlohmann::json json = read_note(workspace, kErasedNote);
  const JsonNode list(json);
  std::vector<ErasedBall> balls;
  try {
    for (std::size_t ball = 0; ball < list.size(); ++ball) {
      const auto at = [&](int i) { return list.at(ball).at(i).number(); };
      balls.push_back({{at(0), at(1), at(2)}, at(3)});
    }
  } catch (const Error&) {
    return {};
  }
  return balls;
}

void set_erased_balls(Workspace& workspace, std::span<const ErasedBall> balls) {
  nlohmann::json list;
  for (const auto& [center, radius] : balls) list.push_back({center.x, center.y, center.z, radius});
  write_note(workspace, kErasedNote, std::move(list));
}

SplatModel::Region erased_space(const OpenModel& model) {
  auto* const field = model.as<Testbed>();
  SplatModel::Region cells = field != nullptr ? erased_part_of(*field) : nullptr;
  std::vector<ErasedBall> balls = erased_balls(model.as<Trainable>()->workspace());
  if (balls.empty()) return cells;
  return [cells = std::move(cells), balls = std::move(balls)](Vec3d point) {
    return (cells && cells(point)) || std::ranges::any_of(balls, [&](const ErasedBall& ball) {
             return dot(point - ball.center, point - ball.center) < ball.radius * ball.radius;
           });
  };
}

}  // namespace hashlight
