#version 330 core
// A rectangle around each mark, with a pixel to spare for its smooth edge.

uniform vec2 picture_size;

layout(location = 0) in vec3 mark_from;  // The pixel from the top left, and the depth.
layout(location = 1) in vec3 mark_to;
layout(location = 2) in vec2 mark_style;  // Its radius, and its opacity where it is hidden.
layout(location = 3) in vec4 mark_color;

flat out vec2 depths, style;
flat out vec4 tint;
flat out float span;
out vec2 offset;  // From its start, in pixels: along it, and across it.
out vec2 place;   // In the frame, whose first row is its top.

void main() {
  vec2 way = mark_to.xy - mark_from.xy;
  span = length(way);
  vec2 along = span > 0.0 ? way / span : vec2(1.0, 0.0);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  float reach = mark_style.x + 1.0;
  // A line ends flat, so that the pieces of a curve do not overlap.
  offset = span > 0.0 ? vec2(corner.x * span, (2.0 * corner.y - 1.0) * reach)
                      : (2.0 * corner - 1.0) * reach;
  place = (mark_from.xy + along * offset.x + vec2(-along.y, along.x) * offset.y) / picture_size;
  depths = vec2(mark_from.z, mark_to.z);
  style = mark_style;
  tint = mark_color;
  gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0);
}
