#version 330 core
// Holds a photo against the frame that was rendered with its camera: side by side, or as a map of
// their difference.

uniform sampler2D frame;  // Premultiplied.
uniform sampler2D photo;  // Straight alpha.
uniform float photo_range;
uniform vec2 frame_end, last_texel;  // The frame fills only a corner of its texture.
uniform vec3 background;
uniform float wipe;  // The photo shows left of this.
uniform bool show_error;

in vec2 place;
out vec4 color;

const float kWhiteError = 0.25;

// From black through red and yellow to white.
vec3 heat(float share) { return clamp(3.0 * share - vec3(0.0, 1.0, 2.0), 0.0, 1.0); }

void main() {
  vec4 scene = texture(frame, min(place * frame_end, last_texel));
  vec4 taken = texture(photo, place);
  vec3 rendered = scene.rgb + background * (1.0 - scene.a);
  vec3 real = mix(background, min(taken.rgb * photo_range, 1.0), taken.a);
  float error = length(rendered - real) / sqrt(3.0);
  color = vec4(show_error ? heat(error / kWhiteError) : place.x < wipe ? real : rendered, 1.0);
}
