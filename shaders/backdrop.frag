#version 330 core
// Copies the model's frame and its depths, so that a mesh can be drawn among what it shows.

uniform sampler2D frame, depths;
uniform vec2 frame_end, last_texel;  // The frame fills only a corner of its texture.
uniform float depth_unit, near;

in vec2 place;
layout(location = 0) out vec4 color;
layout(location = 1) out float surface;

// A mesh lies on the surface that it was made from, and is to win there.
const float kYield = 1.015;

void main() {
  vec2 at = min(vec2(place.x, 1.0 - place.y) * frame_end, last_texel);
  color = texture(frame, at);
  surface = depth_unit * texture(depths, at).r;
  gl_FragDepth = surface > 0.0 ? 1.0 - near / (kYield * surface) : 1.0;
}
