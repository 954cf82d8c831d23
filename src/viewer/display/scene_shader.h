#pragma once

#include <memory>

#include "hashlight/picture.h"
#include "viewer/display/program.h"

namespace hashlight::viewer {

/// A photo to hold against the frame, which must have been rendered with the photo's camera.
struct Comparison {
  std::shared_ptr<const Photo> photo;  ///< Null shows the frame alone.
  float wipe = 0;                      ///< The share of the width, from the left, that shows it.
  bool show_error = false;             ///< Shows how the two differ instead.
};

/// Fills the viewport with a frame, over a background. It needs the window's context.
class SceneShader {
 public:
  SceneShader() { glGenTextures(1, &photo_texture_); }
  SceneShader(const SceneShader&) = delete;
  SceneShader& operator=(const SceneShader&) = delete;
  ~SceneShader() { glDeleteTextures(1, &photo_texture_); }

  void draw(const TexturedFrame& frame, Vec3 background, const Comparison& comparison);

 private:
  void upload(const std::shared_ptr<const Photo>& photo);

  /// Two programs, since software OpenGL pays for every branch.
  Program plain_{"whole_viewport", "frame"}, comparing_{"whole_viewport", "comparison"};
  GLuint photo_texture_ = 0;
  std::weak_ptr<const Photo> uploaded_;
};

}  // namespace hashlight::viewer
