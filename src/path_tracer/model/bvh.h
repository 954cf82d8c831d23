// A bounding volume hierarchy with four children a node, and its traversal. The test of triangles
// follows Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013.
#pragma once

#include "camera/ray.h"
#include "path_tracer/model/sampling.h"
#include "path_tracer/model/scheduling.h"

namespace hashlight::tracing {

inline constexpr float kFar = 1e30F;
/// Boxes and ray origins are widened by this share of their coordinates, which covers all rounding.
inline constexpr float kBoxSlack = 5e-7F;
inline constexpr int kMaxBvhDepth = 32;

struct alignas(16) Lanes {
  float at[4];
};

/// A child is the index of a node, or a negative number that names a run of triangles.
struct Leaf {
  int first = 0, count = 0;

  HL_HOST_DEVICE int as_child() const { return ~(first << 3 | count); }
  HL_HOST_DEVICE static Leaf of(int child) { return {~child >> 3, ~child & 7}; }
};

struct alignas(64) BvhNode {
  /// The children's least x, greatest x, least y and so on. An empty leaf's box is inside out.
  Lanes planes[6];
  struct alignas(16) Children {
    int at[4];
  } children;
};

/// A face in the order of the leaves, stored by axis so that a ray loads the axes in its own order.
struct BvhTriangle {
  struct alignas(16) Axis {
    float a, b, c;
    int face;
  } axes[3];
};

struct alignas(16) Hit {
  float distance = kFar;
  int face = -1;
  Vec2 weights;  ///< Of the face's second and third corners.

  HL_HOST_DEVICE bool exists() const { return face >= 0; }
};

/// A ray, prepared for tests against boxes.
class BoxTest {
 public:
  static constexpr std::uint32_t kMiss = 0x7f000000;

  HL_HOST_DEVICE explicit BoxTest(const Ray& ray) {
    const float slack = kBoxSlack * max_component(absolute(ray.origin));
    const float origin[3] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const float direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    for (int axis = 0; axis < 3; ++axis) {
      const float inverse = 1 / std::copysign(speed(direction[axis]), direction[axis]);
      inverse_[axis] = inverse;
      entry_[axis] = -origin[axis] * inverse - slack * std::abs(inverse);
      exit_[axis] = -origin[axis] * inverse + slack * std::abs(inverse);
      entry_plane_[axis] = 2 * axis + (inverse < 0 ? 1 : 0);
    }
  }

  /// Gives each child a key that sorts by distance and ends in the child's two-bit number, or is at
  /// least `kMiss`.
  HL_HOST_DEVICE void keys(const BvhNode& node, RaySpan span, std::uint32_t (&keys)[4]) const {
    const Lanes x0 = node.planes[entry_plane_[0]], x1 = node.planes[entry_plane_[0] ^ 1];
    const Lanes y0 = node.planes[entry_plane_[1]], y1 = node.planes[entry_plane_[1] ^ 1];
    const Lanes z0 = node.planes[entry_plane_[2]], z1 = node.planes[entry_plane_[2] ^ 1];
    float distances[4];
    HL_SIMD
    for (int i = 0; i < 4; ++i) {
      const float near =
          later(later(x0.at[i] * inverse_[0] + entry_[0], y0.at[i] * inverse_[1] + entry_[1]),
                later(z0.at[i] * inverse_[2] + entry_[2], span.near));
      const float far =
          sooner(sooner(x1.at[i] * inverse_[0] + exit_[0], y1.at[i] * inverse_[1] + exit_[1]),
                 sooner(z1.at[i] * inverse_[2] + exit_[2], span.far));
      distances[i] = near <= far ? near : 0x1p127F;  // Its bits are `kMiss`.
    }
    for (std::uint32_t i = 0; i < 4; ++i) keys[i] = (float_bits(distances[i]) & 0x7ffffffcU) | i;
  }

 private:
  // Each processor has one instruction for these, but in another form.
#ifdef __CUDA_ARCH__
  __device__ static float later(float a, float b) { return fmaxf(a, b); }
  __device__ static float sooner(float a, float b) { return fminf(a, b); }
#else
  static float later(float a, float b) { return greater(a, b); }
  static float sooner(float a, float b) { return lesser(a, b); }
#endif

  float inverse_[3], entry_[3], exit_[3];
  int entry_plane_[3];
};

/// A ray, prepared for tests against triangles: space is sheared so that the ray runs along z.
class TriangleTest {
 public:
  HL_HOST_DEVICE explicit TriangleTest(const Ray& ray) {
    const Vec3 size = absolute(ray.direction);
    z_ = size.x > greater(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    origin_ = permuted(ray.origin);
    const Vec3 direction = permuted(ray.direction);
    shear_ = Vec3{direction.x, direction.y, 1} / direction.z;
  }

  /// Calls `on_hit(hit)` if the ray meets the triangle within `span`.
  template <typename OnHit>
  HL_HOST_DEVICE void intersect(const BvhTriangle& triangle, RaySpan span,
                                const OnHit& on_hit) const {
    const BvhTriangle::Axis x = triangle.axes[z_ == 2 ? 0 : z_ + 1];
    const BvhTriangle::Axis y = triangle.axes[z_ == 0 ? 2 : z_ - 1];
    const BvhTriangle::Axis z = triangle.axes[z_];
    const Vec3 a = sheared({x.a, y.a, z.a});
    const Vec3 b = sheared({x.b, y.b, z.b});
    const Vec3 c = sheared({x.c, y.c, z.c});
    // Each edge function is a difference of two products. Comparing the products keeps the two
    // faces of an edge in agreement, which a fused multiply-add in the difference would not.
    const Vec3 plus{c.x * b.y, a.x * c.y, b.x * a.y};
    const Vec3 minus{c.y * b.x, a.y * c.x, b.y * a.x};
    const bool any_left = (plus.x < minus.x) | (plus.y < minus.y) | (plus.z < minus.z);
    const bool any_right = (plus.x > minus.x) | (plus.y > minus.y) | (plus.z > minus.z);
    if (any_left == any_right) return;
    const Vec3 areas = absolute(plus - minus);
    const Vec3 weights = areas / (areas.x + areas.y + areas.z);
    const float distance = dot(weights, {a.z, b.z, c.z}) * shear_.z;
    if (distance > span.near && distance < span.far) {
      on_hit(Hit{distance, z.face, {weights.y, weights.z}});
    }
  }

 private:
  HL_HOST_DEVICE Vec3 permuted(Vec3 v) const {
    return z_ == 0 ? Vec3{v.y, v.z, v.x} : (z_ == 1 ? Vec3{v.z, v.x, v.y} : v);
  }
  HL_HOST_DEVICE Vec3 sheared(Vec3 corner) const {
    const Vec3 p = corner - origin_;
    return {p.x - shear_.x * p.z, p.y - shear_.y * p.z, p.z};
  }

  int z_;  ///< The axis along which the ray is fastest.
  Vec3 origin_, shear_;
};

enum class Wanted : std::uint8_t { kNearest, kAny };

struct Bvh {
  const BvhNode* nodes = nullptr;  ///< The root comes first.
  const BvhTriangle* triangles = nullptr;
};

/// A ray's way through a BVH, a step at a time, so that a GPU can choose which rays step together.
class Traversal {
 public:
  /// For the children that the ray has yet to visit. As a member, it would keep the others out of a
  /// GPU's registers.
  using Stack = int[3 * kMaxBvhDepth + 1];

  HL_HOST_DEVICE Traversal(const Ray& ray, RaySpan span, Stack& stack)
      : boxes_(ray), faces_(ray), near_(span.near), hit_{span.far, -1, {}}, top_(stack) {
    push(kEnd);
  }

  HL_HOST_DEVICE bool is_at_node() const { return at_ >= 0; }
  HL_HOST_DEVICE bool has_ended() const { return at_ == kEnd; }
  HL_HOST_DEVICE void end() { at_ = kEnd; }
  HL_HOST_DEVICE Hit hit() const { return hit_.exists() ? hit_ : Hit{}; }

  /// Goes on to a child that the ray meets, and pushes the others; or else pops one.
  HL_HOST_DEVICE void visit_node(const Bvh& bvh, Wanted wanted) {
    const BvhNode& node = bvh.nodes[at_];
    std::uint32_t keys[4];
    boxes_.keys(node, {near_, hit_.distance}, keys);
    at_ = wanted == Wanted::kAny ? any_child(node.children, keys) : nearest_child(node, keys);
  }

  /// The ray passes through a face unless `stops(hit)`.
  template <typename Stops>
  HL_HOST_DEVICE void visit_leaf(const Bvh& bvh, Wanted wanted, const Stops& stops) {
    const Leaf leaf = Leaf::of(at_);
    HL_ROLLED
    for (int i = 0; i < leaf.count; ++i) {
      faces_.intersect(bvh.triangles[leaf.first + i], {near_, hit_.distance}, [&](const Hit& hit) {
        if (stops(hit)) hit_ = hit;
      });
    }
    at_ = wanted == Wanted::kAny && hit_.exists() ? kEnd : pop();
  }

 private:
  static constexpr int kEnd = INT32_MIN;

  HL_HOST_DEVICE void push(int child) { *top_++ = child; }
  HL_HOST_DEVICE int pop() { return *--top_; }

  HL_HOST_DEVICE int any_child(BvhNode::Children children, const std::uint32_t (&keys)[4]) {
    int next = kEnd;
    for (int i = 0; i < 4; ++i) {
      const bool meets = keys[i] < BoxTest::kMiss;
      if (meets && next != kEnd) push(next);
      next = meets ? children.at[i] : next;
    }
    return next != kEnd ? next : pop();
  }

  HL_HOST_DEVICE int nearest_child(const BvhNode& node, std::uint32_t (&keys)[4]) {
    const auto order = [&](int i, int j) {
      const std::uint32_t least = lesser(keys[i], keys[j]);
      keys[j] = greater(keys[i], keys[j]);
      keys[i] = least;
    };
    order(0, 1);
    order(2, 3);
    order(0, 2);
    if (keys[0] >= BoxTest::kMiss) return pop();
    order(1, 3);
    order(1, 2);
    for (int i = 3; i > 0; --i) {
      if (keys[i] < BoxTest::kMiss) push(node.children.at[keys[i] & 3]);
    }
    return node.children.at[keys[0] & 3];
  }

  BoxTest boxes_;
  TriangleTest faces_;
  float near_;
  Hit hit_;
  int* top_;
  int at_ = 0;
};

}  // namespace hashlight::tracing
