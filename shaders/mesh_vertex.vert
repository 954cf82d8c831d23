#version 330 core
// A vertex of a mesh or a point, through a pinhole, into a frame whose first row is its top.

uniform mat3 to_picture;  // From an offset to (x·depth, y·depth, depth), for the pixel (x, y).
uniform vec3 eye;
uniform vec2 picture_size;
uniform float near;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_color;
layout(location = 3) in vec2 vertex_uv;

out vec3 normal, tint;
out vec2 uv;
out float depth;

void main() {
  vec3 seen = to_picture * (position - eye);
  normal = vertex_normal;
  tint = vertex_color;
  uv = vertex_uv;
  depth = seen.z;
  // There is no far plane: the depth buffer gets 1 − near / depth.
  gl_Position = vec4(2.0 * seen.xy / picture_size - depth, depth - 2.0 * near, depth);
}
