#version 300 es
// A splat's premultiplied colour at a pixel, as in splats/model/blend.h.
precision highp float;

in vec2 offset;
flat in vec4 color;
out vec4 pixel;

void main() {
  float alpha = min(color.a * exp(-0.5 * dot(offset, offset)), 0.99);
  pixel = alpha < 1.0 / 255.0 ? vec4(0) : vec4(color.rgb * alpha, alpha);
}
