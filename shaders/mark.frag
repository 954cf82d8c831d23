#version 330 core
// A line or a dot, which fades where the frame's surface is nearer.

uniform sampler2D surface;  // Depths; 0 where there is none.
uniform vec2 surface_size;  // The frame fills only a corner of its texture.
uniform float depth_unit;   // 0 if the frame has no depths.
uniform bool foreshortens;

flat in vec2 depths, style;
flat in vec4 tint;
flat in float span;
in vec2 offset, place;
out vec4 color;

// A learnt surface is rough, so a mark that lies on it may be this share deeper and still show.
const float kSlack = 0.015;

float visibility(vec2 texel, float depth) {
  float met = depth_unit * texelFetch(surface, ivec2(clamp(texel, vec2(0.0), surface_size - 1.0)), 0).r;
  return met > 0.0 ? 1.0 - smoothstep(kSlack, 2.0 * kSlack, depth / met - 1.0) : 1.0;
}

void main() {
  float share = span > 0.0 ? clamp(offset.x / span, 0.0, 1.0) : 0.0;
  float depth = foreshortens ? 1.0 / mix(1.0 / depths.x, 1.0 / depths.y, share)
                             : mix(depths.x, depths.y, share);
  // Depths must not be blended across an edge, so the outcomes of four tests are.
  vec2 at = place * surface_size - 0.5, first = floor(at), past = at - first;
  float seen = mix(mix(visibility(first, depth), visibility(first + vec2(1.0, 0.0), depth), past.x),
                   mix(visibility(first + vec2(0.0, 1.0), depth), visibility(first + 1.0, depth), past.x),
                   past.y);
  float cover = clamp(style.x + 0.5 - (span > 0.0 ? abs(offset.y) : length(offset)), 0.0, 1.0);
  color = vec4(tint.rgb, tint.a * cover * mix(style.y, 1.0, seen));
}
