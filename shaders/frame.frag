#version 330 core
// Lays the rendered frame, whose colours are premultiplied, over the background.

uniform sampler2D frame;
uniform vec2 frame_end, last_texel;  // The frame fills only a corner of its texture.
uniform vec3 background;

in vec2 place;
out vec4 color;

void main() {
  vec4 scene = texture(frame, min(place * frame_end, last_texel));
  color = vec4(scene.rgb + background * (1.0 - scene.a), 1.0);
}
