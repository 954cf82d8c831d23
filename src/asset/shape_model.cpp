#include "asset/shape_model.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "asset/bounding_ball.h"
#include "asset/maps.h"
#include "core/fail.h"
#include "mesh/atlas/normal_map.h"

namespace hashlight::fitting {
namespace {

/// For `MoveNode`, as a share of the mesh's radius.
constexpr float kReach = 0.05F;

MeshScene bare_scene(const Mesh& mesh, Vec3d origin) {
  MeshScene scene{.normals = mesh.normals,
                  .uvs = mesh.uvs,
                  .faces = mesh.faces,
                  .face_materials = std::vector<std::uint32_t>(mesh.faces.size()),
                  .origin = origin};
  for (const Vec3d position : mesh.positions)
    scene.positions.push_back((position - origin).as<float>());
  return scene;
}

}  // namespace

/// The vertices that share a position and a normal, made one.
struct ShapeModel::Welded {
  std::vector<std::uint32_t> nodes;
  hashlight::Surface surface;
  std::vector<Texel> normals;
  std::vector<PackedFace> faces;
  std::vector<std::uint32_t> twins, starts{0};
  std::vector<Wedge> wedges;

  explicit Welded(const MeshScene& scene) : nodes(scene.positions.size()) {
    weld(scene);
    for (const auto& [a, b, c] : scene.faces) {
      surface.faces.push_back({nodes[a], nodes[b], nodes[c]});
      faces.push_back({nodes[a], nodes[b], nodes[c]});
    }
    twins = twin_edges(surface);
    for (Corner corner = 0; corner < twins.size(); ++corner) {
      if (twins[corner] == kNoCorner) twins[corner] = corner;
    }
    const VertexCorners corners(surface);
    for (std::uint32_t node = 0; node < surface.positions.size(); ++node) {
      for (const Corner corner : corners.at(node)) {
        wedges.push_back({vertex_at(surface.faces, next_corner(corner)),
                          vertex_at(surface.faces, previous_corner(corner))});
      }
      starts.push_back(wedges.size());
    }
  }

 private:
  void weld(const MeshScene& scene) {
    const auto key = [&](std::uint32_t vertex) {
      const Vec3 at = scene.positions[vertex], normal = scene.normals[vertex];
      return std::tuple(at.x, at.y, at.z, normal.x, normal.y, normal.z);
    };
    std::vector<std::uint32_t> order(nodes.size()), firsts(nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, key);
    for (std::size_t i = 0; i < order.size(); ++i) {
      firsts[order[i]] =
          i > 0 && key(order[i - 1]) == key(order[i]) ? firsts[order[i - 1]] : order[i];
    }
    // Nodes keep the order of the vertices, in which neighbours lie close.
    for (std::uint32_t vertex = 0; vertex < nodes.size(); ++vertex) {
      nodes[vertex] = firsts[vertex] == vertex ? surface.positions.size() : nodes[firsts[vertex]];
      if (firsts[vertex] != vertex) continue;
      surface.positions.push_back(scene.positions[vertex]);
      normals.push_back({scene.normals[vertex]});
    }
  }
};

ShapeModel::ShapeModel(const Processor& processor, const Mesh& mesh, Vec3d origin,
                       ShapeEffort effort)
    : ShapeModel(processor, bare_scene(mesh, origin), Welded(bare_scene(mesh, origin)), effort) {}

ShapeModel::ShapeModel(const Processor& processor, const MeshScene& scene, const Welded& welded,
                       ShapeEffort effort)
    : processor_(processor),
      origin_(scene.origin),
      effort_(effort),
      area_(static_cast<float>(surface_area(welded.surface))),
      unit_(std::sqrt(area_) / 500),
      reach_(kReach * BoundingBall(scene.positions).radius),
      traced_(*processor.executor, scene),
      nodes_(processor.array_of(welded.nodes)),
      of_vertices_(processor.zeros<VertexGradient>(nodes_.size())),
      faces_(processor.array_of(welded.faces)),
      twins_(processor.array_of(welded.twins)),
      starts_(processor.array_of(welded.starts)),
      wedges_(processor.array_of(welded.wedges)),
      first_positions_(processor.array_of(welded.surface.positions)),
      positions_(processor.array_of(welded.surface.positions)),
      normals_(processor.array_of(welded.normals)),
      moments_(processor.zeros<Texel>(positions_.size())),
      of_nodes_(processor.zeros<VertexGradient>(positions_.size())),
      unrest_(processor.zeros<float>(positions_.size())),
      rough_(processor.zeros<Vec3>(positions_.size())),
      spare_(processor.zeros<Vec3>(positions_.size())),
      smooth_gradients_(processor.zeros<Vec3>(positions_.size())),
      smooth_steps_(processor.zeros<Vec3>(positions_.size())),
      view_{faces_.data(),     twins_.data(),   starts_.data(),   wedges_.data(),
            positions_.data(), normals_.data(), of_nodes_.data(), unrest_.data()} {
  if (!std::isnormal(area_)) fail("an asset needs a mesh whose faces have an area");
  place_vertices();
}

void ShapeModel::step(FitTime time, const Batch& batch, std::size_t pixels) {
  constexpr float kBeta1 = 0.7F, kBeta2 = 0.98F, kFaintTug = 3e-4F;
  constexpr float kCrossingWeight = 0.2F, kThinWall = 10;
  processor_.run(
      UncrossWall{batch, of_vertices_.data(), kCrossingWeight / unit_, kThinWall * unit_}, pixels);
  if ((time.step + 1) % effort_.period != 0) return;
  const std::size_t nodes = positions_.size();
  const auto all_pixels = static_cast<float>(pixels * effort_.period);
  gather_gradient(time, batch, all_pixels);

  const float stiffness = between(12, 1.5F, time.progress) * static_cast<float>(nodes) / 100'000;
  smoothen(rough_, smooth_gradients_, stiffness);
  const auto correction = static_cast<float>(adam_bias_correction(kBeta1, kBeta2, ++moves_));
  const float epsilon = kFaintTug / unit_ * all_pixels / static_cast<float>(nodes);
  processor_.run(NormalizeNodeGradient{smooth_gradients_.data(), moments_.data(), rough_.data(),
                                       kBeta1, kBeta2, correction, epsilon},
                 nodes);
  smoothen(rough_, smooth_steps_, stiffness);
  // The shape waits for the light, and takes smaller steps in a longer fit.
  const float rate = effort_.rate * time.within(0, 0.15F) *
                     between(1, 0.05F, time.within(0.5F, 1)) *
                     std::sqrt(1000 / greater(time.all_steps(), 100.0F));
  processor_.run(
      MoveNode{view_, smooth_steps_.data(), rate * unit_, first_positions_.data(), reach_}, nodes);
  place_vertices();
}

void ShapeModel::gather_gradient(FitTime time, const Batch& batch, float pixels) {
  constexpr float kOutlineWeight = 4, kOutlineReach = 20;
  processor_.run(CollectVertexGradient{view_, nodes_.data(), of_vertices_.data()}, nodes_.size());
  processor_.run(FollowOutline{view_, batch.scene, batch.photos, batch.seed, effort_.outline_views,
                               kOutlineWeight * pixels / area_, kOutlineReach * unit_},
                 twins_.size());
  processor_.run(DifferentiateNormal{view_, between(0.3F, 0.15F, time.progress) * unit_},
                 positions_.size());
  processor_.run(DifferentiatePosition{view_, rough_.data()}, positions_.size());
}

void ShapeModel::smoothen(const Array<Vec3>& rough, const Array<Vec3>& smooth, float stiffness) {
  for (int sweep = 0; sweep < effort_.sweeps; sweep += 2) {
    processor_.run(SmoothNode{view_, rough.data(), smooth.data(), spare_.data(), stiffness},
                   rough.size());
    processor_.run(SmoothNode{view_, rough.data(), spare_.data(), smooth.data(), stiffness},
                   rough.size());
  }
}

void ShapeModel::place_vertices() {
  processor_.run(FindNormal{view_}, positions_.size());
  processor_.run(
      PlaceVertex{view_, nodes_.data(), traced_.positions().data(), traced_.normals().data()},
      nodes_.size());
  traced_.refit();
}

void ShapeModel::write_to(Mesh& mesh) const {
  const std::vector<Vec3> positions = traced_.positions().read();
  for (std::size_t i = 0; i < positions.size(); ++i)
    mesh.positions[i] = origin_ + positions[i].as<double>();
  mesh.normals = traced_.normals().read();
  mesh.tangents = vertex_tangents(atlas_of(mesh, mesh.texture.size), positions, mesh.normals);
}

}  // namespace hashlight::fitting
