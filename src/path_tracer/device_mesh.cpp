#include "path_tracer/device_mesh.h"

#include "path_tracer/bvh_builder.h"

namespace hashlight::tracing {

std::vector<PackedFace> packed_faces(const MeshScene& scene) {
  std::vector<PackedFace> faces(scene.faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    faces[i] = {scene.faces[i][0], scene.faces[i][1], scene.faces[i][2], scene.face_materials[i]};
  }
  return faces;
}

DeviceMesh::DeviceMesh(Executor& executor, const MeshScene& scene) : executor_(executor) {
  const BvhShape shape = build_bvh(scene);
  nodes_.assign(shape.nodes);
  order_.assign(shape.order);
  levels_ = shape.levels;
  triangles_.resize(shape.order.size());
  faces_.assign(packed_faces(scene));
  colors_.assign(scene.colors);
  uvs_.assign(scene.uvs);
  move_vertices(scene, true);
}

void DeviceMesh::move_vertices(const MeshScene& scene, bool with_normals) {
  positions_.assign(scene.positions);
  if (with_normals) normals_.assign(scene.normals);
  refit();
}

void DeviceMesh::refit() {
  executor_.run(GatherTriangles{order_.data(), faces_.data(), positions_.data(), triangles_.data()},
                triangles_.size());
  for (std::size_t end = levels_.size() - 1; end > 0; --end) {
    const std::uint32_t first = levels_[end - 1];
    executor_.run(FitBoxes{nodes_.data(), triangles_.data(), first}, 4 * (levels_[end] - first));
  }
}

void DeviceMesh::describe(SceneView& view) const {
  view.bvh = {nodes_.data(), triangles_.data()};
  view.faces = faces_.data();
  view.positions = positions_.data();
  view.normals = normals_.data();
  view.colors = colors_.data();
  view.uvs = uvs_.data();
}

}  // namespace hashlight::tracing
