#version 330 core
// One triangle that covers the viewport; it needs no vertex data.

out vec2 place;  // In the frame, whose first row is its top.

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  place = vec2(corner.x, 1.0 - corner.y);
  gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
