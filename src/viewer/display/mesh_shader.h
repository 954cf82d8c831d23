#pragma once

#include <array>
#include <memory>

#include "hashlight/mesh.h"
#include "viewer/display/program.h"

namespace hashlight::viewer {

/// Draws a mesh or a point cloud into a frame of its own, on the window's thread.
class MeshShader {
 public:
  MeshShader();
  MeshShader(const MeshShader&) = delete;
  MeshShader& operator=(const MeshShader&) = delete;
  ~MeshShader();

  /// `camera` is a pinhole. With a `backdrop` from the same place, each hides the other where it is
  /// nearer. The result lasts until the next call.
  TexturedFrame draw(const std::shared_ptr<const Mesh>& mesh, MeshLook look, const Camera& camera,
                     const TexturedFrame* backdrop = nullptr);

 private:
  void upload(const Mesh& mesh);
  void resize(int width, int height);
  void draw_backdrop(const TexturedFrame& backdrop) const;
  void draw_mesh(const Mesh& mesh, MeshLook look, const Camera& camera) const;

  Program mesh_program_{"mesh_vertex", "mesh"}, backdrop_program_{"whole_viewport", "backdrop"};
  std::weak_ptr<const Mesh> uploaded_;
  std::array<GLuint, 5> buffers_{};  ///< One for each attribute, and the faces.
  GLuint atlas_ = 0;
  Vec3d origin_;    ///< Of the uploaded positions, since floats could not hold a survey's.
  float near_ = 0;  ///< Nothing nearer is drawn.

  GLuint framebuffer_ = 0, depth_buffer_ = 0;
  TexturedFrame frame_;
};

}  // namespace hashlight::viewer
