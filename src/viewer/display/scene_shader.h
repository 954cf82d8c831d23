#pragma once

#include <memory>

#include "hashlight/picture.h"
#include "viewer/display/opengl.h"

namespace hashlight::viewer {

/// A photo to hold against the frame, which must have been rendered with the photo's camera.
struct Comparison {
  std::shared_ptr<const Photo> photo;  ///< Null shows the frame alone.
  float wipe = 0;                      ///< The share of the width, from the left, that shows it.
  bool show_error = false;             ///< Shows how the two differ instead.
};

/// Fills the viewport with the bound texture, over a background. It needs the window's context.
class SceneShader {
 public:
  SceneShader();
  SceneShader(const SceneShader&) = delete;
  SceneShader& operator=(const SceneShader&) = delete;
  ~SceneShader();

  void draw(const TexturePart& part, Vec3 background, const Comparison& comparison);

 private:
  void bind(const std::shared_ptr<const Photo>& photo);

  GLuint plain_, comparing_;  ///< Two programs, since software OpenGL pays for every branch.
  GLuint no_vertices_ = 0;    ///< The core profile draws nothing without a vertex array.
  GLuint photo_texture_ = 0;
  std::weak_ptr<const Photo> uploaded_;
};

}  // namespace hashlight::viewer
