#version 330 core
// A mesh in its own colours, which hold the scene's light, or as lit clay.

uniform sampler2D atlas;
uniform bool has_atlas, as_clay;
uniform vec3 light;

in vec3 normal, tint;
in vec2 uv;
in float depth;
layout(location = 0) out vec4 color;
layout(location = 1) out float surface;

void main() {
  vec3 clay = vec3(0.95, 0.9, 0.82) * (0.2 + 0.8 * max(dot(normal, light), 0.0));
  color = vec4(as_clay ? clay : has_atlas ? texture(atlas, uv).rgb : tint, 1.0);
  surface = depth;
}
