#include "viewer/display/mesh_shader.h"

#include <algorithm>
#include <vector>

#include "camera/pinhole.h"

namespace hashlight::viewer {
namespace {

constexpr float kNearShare = 2e-3F;  ///< Of the mesh's size.
constexpr float kPointPixels = 2;
/// The charts of an atlas would bleed into each other at coarser levels.
constexpr int kCoarsestMipLevel = 1;

template <typename T>
void fill_buffer(GLenum target, GLuint buffer, const std::vector<T>& items) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
               GL_STATIC_DRAW);
}

}  // namespace

MeshShader::MeshShader() {
  glGenBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
  glGenTextures(1, &atlas_);
  glGenFramebuffers(1, &framebuffer_);
  glGenRenderbuffers(1, &depth_buffer_);
}

MeshShader::~MeshShader() {
  delete_textures(frame_);
  glDeleteRenderbuffers(1, &depth_buffer_);
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &atlas_);
  glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
}

TexturedFrame MeshShader::draw(const std::shared_ptr<const Mesh>& mesh, MeshLook look,
                               const Camera& camera, const TexturedFrame* backdrop) {
  if (uploaded_.lock() != mesh) upload(*mesh);
  uploaded_ = mesh;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  resize(camera.intrinsics.width, camera.intrinsics.height);
  glViewport(0, 0, frame_.whole_width, frame_.whole_height);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  if (backdrop != nullptr) draw_backdrop(*backdrop);
  draw_mesh(*mesh, look, camera);
  glDisable(GL_DEPTH_TEST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  frame_.camera = camera;
  frame_.depth_unit = 1;
  return frame_;
}

void MeshShader::upload(const Mesh& mesh) {
  origin_ = mesh.positions.empty() ? Vec3d{} : mesh.positions.front();
  near_ = 0;
  std::vector<Vec3> positions;
  positions.reserve(mesh.positions.size());
  for (const Vec3d position : mesh.positions) {
    near_ = std::max(near_,
                     kNearShare * length(positions.emplace_back((position - origin_).as<float>())));
  }
  mesh_program_.use();
  const auto attribute = [&](GLuint index, GLint count, GLenum type, const auto& values) {
    fill_buffer(GL_ARRAY_BUFFER, buffers_.at(index), values);
    glVertexAttribPointer(index, count, type, GL_TRUE, 0, nullptr);
    values.empty() ? glDisableVertexAttribArray(index) : glEnableVertexAttribArray(index);
  };
  attribute(0, 3, GL_FLOAT, positions);
  attribute(1, 3, GL_FLOAT, mesh.normals);
  attribute(2, 3, GL_UNSIGNED_BYTE, mesh.colors);
  attribute(3, 2, GL_FLOAT, mesh.uvs);
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, buffers_.back(), mesh.faces);
  if (mesh.uvs.empty()) return;

  glBindTexture(GL_TEXTURE_2D, atlas_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, mesh.texture.size, mesh.texture.size, 0, GL_RGB,
               GL_UNSIGNED_BYTE, mesh.texture.texels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, kCoarsestMipLevel);
  glGenerateMipmap(GL_TEXTURE_2D);
  filter_smoothly(GL_LINEAR_MIPMAP_LINEAR);
}

/// The framebuffer is bound.
void MeshShader::resize(int width, int height) {
  if (frame_.whole_width == width && frame_.whole_height == height) return;
  renew_textures(frame_, width, height);
  const GLenum targets[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glFramebufferTexture2D(GL_FRAMEBUFFER, targets[0], GL_TEXTURE_2D, frame_.colors, 0);
  glFramebufferTexture2D(GL_FRAMEBUFFER, targets[1], GL_TEXTURE_2D, frame_.depths, 0);
  glDrawBuffers(2, targets);
  glBindRenderbuffer(GL_RENDERBUFFER, depth_buffer_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_buffer_);
}

void MeshShader::draw_backdrop(const TexturedFrame& backdrop) const {
  backdrop_program_.use();
  backdrop_program_.set_frame(backdrop);
  backdrop_program_.set_texture("depths", 1, backdrop.depths);
  backdrop_program_.set("depth_unit", backdrop.depth_unit);
  backdrop_program_.set("near", near_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void MeshShader::draw_mesh(const Mesh& mesh, MeshLook look, const Camera& camera) const {
  const Mat3 rotation = camera.pose.rotation.as<float>();
  mesh_program_.use();
  mesh_program_.set("to_picture", Pinhole(camera.intrinsics, rotation, {}).to_picture);
  mesh_program_.set("eye", (camera.pose.position - origin_).as<float>());
  mesh_program_.set("picture_size", picture_size(camera));
  mesh_program_.set("near", near_);
  mesh_program_.set_texture("atlas", 0, atlas_);
  mesh_program_.set("has_atlas", !mesh.uvs.empty());
  mesh_program_.set("as_clay", look == MeshLook::kClay);
  mesh_program_.set("light", normalize(rotation * Vec3{-0.4F, 0.5F, 1}));
  if (mesh.faces.empty()) {
    glPointSize(kPointPixels);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(mesh.positions.size()));
  } else {
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * mesh.faces.size()), GL_UNSIGNED_INT,
                   nullptr);
  }
}

}  // namespace hashlight::viewer
