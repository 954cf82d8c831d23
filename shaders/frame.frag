#version 330 core
// Lays the rendered frame, whose colours are premultiplied, over the background.

uniform sampler2D frame;
uniform vec3 background;

in vec2 place;
out vec4 color;

void main() {
  vec4 scene = texture(frame, place);
  color = vec4(scene.rgb + background * (1.0 - scene.a), 1.0);
}
