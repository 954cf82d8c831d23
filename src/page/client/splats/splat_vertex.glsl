#version 300 es
// A quad around each splat's footprint (Kerbl et al., 2023). The formulas are those of
// splats/model/projection.h, and records.js describes the bytes.
precision highp float;
precision highp int;

uniform highp usampler2D records;
uniform highp usampler2D order;  // The splats' numbers, from the farthest.
uniform int count;
uniform int quadsPerInstance;
uniform mat3 axes;  // The camera's: right, up and backwards.
uniform vec3 eye;
uniform vec2 size;
uniform float focal;
uniform float near;

out vec2 offset;  // From the footprint's centre, in standard deviations.
flat out vec4 color;

const float kDilation = 0.3;
const float kMinAlpha = 1.0 / 255.0;

uvec4 texel(highp usampler2D list, int index) {
  int width = textureSize(list, 0).x;
  return texelFetch(list, ivec2(index % width, index / width), 0);
}

uvec4 bytesOf(uint word) { return uvec4(word, word >> 8, word >> 16, word >> 24) & 255u; }

mat3 rotationOf(vec3 g) {  // Of the quaternion 1 + g.
  float s = 2.0 / (1.0 + dot(g, g));
  return mat3(1.0 - s * (g.y * g.y + g.z * g.z), s * (g.x * g.y + g.z), s * (g.x * g.z - g.y),
              s * (g.x * g.y - g.z), 1.0 - s * (g.x * g.x + g.z * g.z), s * (g.y * g.z + g.x),
              s * (g.x * g.z + g.y), s * (g.y * g.z - g.x), 1.0 - s * (g.x * g.x + g.y * g.y));
}

// Two coefficients times their harmonics, as brightness and two differences of colour.
vec3 pair(uint word, float first, float second) {
  uvec4 b = bytesOf(word);
  const vec3 kZero = vec3(128, 8, 8);
  return (vec3(b.x, b.y & 15u, b.y >> 4) - kZero) * first +
         (vec3(b.z, b.w & 15u, b.w >> 4) - kZero) * second;
}

vec3 viewDependentColor(uvec4 low, uvec4 high, vec3 direction) {
  float x = direction.x, y = direction.y, z = direction.z;
  float xx = x * x, yy = y * y, zz = z * z;
  vec3 sum = pair(low.x, -0.48860251 * y, 0.48860251 * z) +
             pair(low.y, -0.48860251 * x, 1.09254843 * x * y) +
             pair(low.z, -1.09254843 * y * z, 0.31539157 * (3.0 * zz - 1.0)) +
             pair(low.w, -1.09254843 * x * z, 0.54627422 * (xx - yy)) +
             pair(high.x, -0.59004359 * y * (3.0 * xx - yy), 2.89061144 * x * y * z) +
             pair(high.y, -0.45704580 * y * (5.0 * zz - 1.0), 0.37317633 * z * (5.0 * zz - 3.0)) +
             pair(high.z, -0.45704580 * x * (5.0 * zz - 1.0), 1.44530572 * z * (xx - yy)) +
             pair(high.w, -0.59004359 * x * (xx - 3.0 * yy), 0.0);
  return mat3(1, 1, 1, 1, 0, -1, -1, 2, -1) * (sum * vec3(1.0 / 32.0, 1.0 / 26.0, 1.0 / 45.0));
}

void main() {
  gl_Position = vec4(0, 0, 2, 1);  // Clipped.
  int place = gl_InstanceID * quadsPerInstance + gl_VertexID / 4;
  if (place >= count) return;
  int record = 4 * int(texel(order, place).x);
  vec4 center = uintBitsToFloat(texel(records, record));
  vec3 point = (center.xyz - eye) * axes;
  float depth = -point.z;
  if (depth <= near) return;

  uvec4 shape = texel(records, record + 1);
  uvec4 look = bytesOf(shape.x);
  float opacity = float(look.w) / 255.0;
  if (opacity <= kMinAlpha) return;
  vec3 deviations = center.w * exp(vec3(bytesOf(shape.y).xyz) / 16.0 - 14.0);
  mat3 rotation = rotationOf((vec3(bytesOf(shape.z).xyz) - 128.0) / 127.0);

  vec2 ideal = point.xy / depth;
  vec2 trusted = clamp(ideal, -0.65 * size / focal, 0.65 * size / focal);
  vec3 u = (axes * vec3(1, 0, trusted.x)) * rotation * deviations * (focal / depth);
  vec3 v = (axes * vec3(0, 1, trusted.y)) * rotation * deviations * (focal / depth);
  float a = dot(u, u) + kDilation, b = dot(u, v), c = dot(v, v) + kDilation;
  vec3 area = cross(u, v);
  float major = (a + c) / 2.0 + length(vec2((a - c) / 2.0, b));
  float minor = (dot(area, area) + kDilation * (a + c - kDilation)) / major;
  float reach = sqrt(2.0 * log(opacity / kMinAlpha));
  vec2 pixel = ideal * focal;
  if (any(greaterThan(abs(pixel), size / 2.0 + reach * sqrt(vec2(a, c))))) return;

  vec2 along = normalize(a > c ? vec2(major - c + 1e-6, b) : vec2(b, major - a + 1e-6));
  offset = reach * (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0);
  pixel += along * (offset.x * sqrt(major)) + vec2(-along.y, along.x) * (offset.y * sqrt(minor));
  gl_Position = vec4(2.0 * pixel / size, 0, 1);

  vec3 base = vec3((look.xyz + uvec3(look.y, 0, look.y)) & 255u) / 128.0 - 0.5;
  vec3 direction = normalize(center.xyz - eye);
  base += viewDependentColor(texel(records, record + 2), texel(records, record + 3), direction);
  color = vec4(max(base, 0.0), opacity);
}
