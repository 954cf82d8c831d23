#include "session/notes.h"

#include <nlohmann/json.hpp>

#include "camera/checks.h"
#include "core/json_node.h"
#include "math/rotation.h"
#include "render/survey.h"
#include "scene/sightings.h"

namespace hashlight {
namespace {

constexpr std::size_t kMostNotedViews = 200;
/// Poses are noted as whole numbers of this fraction, to keep compact snapshots small.
constexpr double kNotedPrecision = 1e-4;

nlohmann::json all_notes(const Workspace& workspace) {
  // A limit on depth keeps a damaged file from overflowing the stack when the notes are copied.
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth < 16; };
  nlohmann::json notes =
      nlohmann::json::parse(workspace.notes, is_shallow, /*allow_exceptions=*/false);
  return notes.is_object() ? notes : nlohmann::json::object();
}

}  // namespace

nlohmann::json read_note(const Workspace& workspace, std::string_view key) {
  return all_notes(workspace)[std::string(key)];
}

void write_note(Workspace& workspace, std::string_view key, nlohmann::json value) {
  nlohmann::json notes = all_notes(workspace);
  notes.erase(std::string(key));
  if (!value.is_null()) notes.emplace(key, std::move(value));
  workspace.notes = notes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void note_photo_views(Workspace& workspace, const Renderable& model, const Scene& scene) {
  const std::vector<Camera> views = photo_views(model, &scene);
  nlohmann::json list;
  for (const Camera* view : spread_sample<Camera>(views, kMostNotedViews)) {
    const auto [x, y, z, w] = quaternion_parts(view->pose.rotation);
    const Vec3d at = model.framing().to_model(view->pose.position);
    nlohmann::json& numbers = list.emplace_back();
    for (const double value : {x, y, z, w, at.x, at.y, at.z}) {
      numbers.push_back(std::llround(value / kNotedPrecision));
    }
  }
  write_note(workspace, "views", std::move(list));
}

std::vector<Camera> noted_photo_views(const Workspace& workspace, const Renderable& model) {
  const nlohmann::json json = read_note(workspace, "views");
  const JsonNode list(json);
  std::vector<Camera> views;
  try {
    for (std::size_t view = 0; view < std::min(list.size(), kMostNotedViews); ++view) {
      const auto at = [&](int i) {
        return list.at(view).at(i).number({-1e12, 1e12}) * kNotedPrecision;
      };
      const Pose pose{rotation_from_parts({at(0), at(1), at(2), at(3)}),
                      model.framing().to_dataset({at(4), at(5), at(6)})};
      check_pose(pose);
      views.push_back({model.home_view().intrinsics, pose});
    }
  } catch (const Error&) {
    return {};
  }
  return views;
}

}  // namespace hashlight
