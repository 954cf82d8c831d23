#include "session/jobs/make_mesh.h"

namespace hashlight::job {
namespace {

Field& field_to_mesh(const OpenModel& model) { return model.require<Field>("be meshed"); }

}  // namespace

Mesh MakeMesh::make(const OpenModel& model, const OnProgress& progress) const {
  Field& field = field_to_mesh(model);
  const auto* const mesh = std::get_if<MeshOptions>(&options);
  return mesh != nullptr
             ? make_mesh(field, model.scene(), *mesh, progress)
             : make_points(field, model.scene(), std::get<PointOptions>(options), progress);
}

std::vector<Output> MakeMesh::outputs(const OpenModel& model) const {
  field_to_mesh(model);
  return {};
}

Answer MakeMesh::run(const Context& context) const {
  return std::make_shared<const Mesh>(make(context.model, context.progress));
}

}  // namespace hashlight::job
