#include <gtest/gtest.h>

#include "path_tracer/bvh_builder.h"
#include "path_tracer/engine.h"
#include "path_tracer/scenes.h"

namespace hashlight::testing {
namespace {

using namespace tracing;

SceneView view_of(Engine& engine) { return engine.plan(looking_at({}, {1, 0, 0}, 1), {}).scene; }

MeshScene triangle_soup(std::uint32_t count, std::uint32_t seed) {
  MeshScene scene{.face_materials = std::vector<std::uint32_t>(count), .materials = {{}}};
  Random random(seed, 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3 center = random.uniform3();
    for (int corner = 0; corner < 3; ++corner) {
      scene.positions.push_back(center + (random.uniform3() - 0.5F) * 0.2F);
    }
    scene.faces.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return scene;
}

/// By another test of triangles, in double precision.
Hit brute_force(const MeshScene& scene, const Ray& ray) {
  Hit nearest;
  const Vec3d origin = ray.origin.as<double>(), direction = ray.direction.as<double>();
  for (std::size_t i = 0; i < scene.faces.size(); ++i) {
    const auto corner = [&](int k) {
      return scene.positions[scene.faces[i][k]].as<double>() - origin;
    };
    const Vec3d a = corner(0), b = corner(1), c = corner(2);
    const double volume = dot(cross(b - a, c - a), direction);
    const double u = dot(cross(c, a), direction) / volume, v = dot(cross(a, b), direction) / volume;
    const double distance = dot(cross(a, b), c) / volume;
    if (u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && distance < nearest.distance) {
      nearest = {static_cast<float>(distance),
                 static_cast<int>(i),
                 {static_cast<float>(u), static_cast<float>(v)}};
    }
  }
  return nearest;
}

void expect_brute_force_hits(Engine& engine) {
  const SceneView view = view_of(engine);
  Random random(7, 0);
  int hits = 0;
  for (int i = 0; i < 1000; ++i) {
    const Ray ray{random.uniform3(),
                  i % 10 == 0 ? Vec3{0, -1, 0} : sample_sphere(uniform2(random))};
    const Hit expected = brute_force(engine.scene(), ray), found = view.trace({ray});
    ASSERT_EQ(found.face, expected.face) << i;
    ASSERT_EQ(view.blocks({ray, 0.1F}), expected.distance < 0.1F) << i;
    if (!expected.exists()) continue;
    ++hits;
    EXPECT_NEAR(found.distance, expected.distance, 1e-4);
    EXPECT_NEAR(found.weights.x, expected.weights.x, 1e-3);
    EXPECT_NEAR(found.weights.y, expected.weights.y, 1e-3);
  }
  EXPECT_GT(hits, 200);
}

TEST(Bvh, AgreesWithBruteForceBeforeAndAfterARefit) {
  Engine engine(triangle_soup(700, 1), BackendChoice::kCpu);
  expect_brute_force_hits(engine);
  engine.move_vertices(triangle_soup(700, 2).positions, {});
  expect_brute_force_hits(engine);
}

TEST(Bvh, LeaksNoRayThroughSharedEdgesOrCorners) {
  for (const Vec3 center : {Vec3{}, Vec3{300, -700, 50}}) {
    MeshScene scene;
    add_ball(scene, {}, center, 1.3F, 16);
    Engine engine(scene, BackendChoice::kCpu);
    const SceneView view = view_of(engine);
    Random random(3, 0);
    for (int i = 0; i < 50'000; ++i) {
      const Face& face = scene.faces[random.below(scene.faces.size())];
      const Vec3 from = scene.positions[face[i % 3]], to = scene.positions[face[(i + 1) % 3]];
      const Vec3 target = from + (to - from) * (i % 2 == 0 ? random.uniform() : 0);
      const Vec3 origin = center + (random.uniform3() - 0.5F) * (i % 5 == 0 ? 0.0F : 1.0F);
      ASSERT_TRUE(view.trace({{origin, normalize(target - origin)}}).exists()) << i;
    }
  }
}

TEST(Bvh, StaysShallowForFacesThatCoincideOrGrowWithoutBound) {
  MeshScene scene;
  for (int i = 0; i < 2000; ++i) add_floor(scene, {}, 1);
  for (float size = 1e-30F; size < 1e8F; size *= 1.5F) add_floor(scene, {}, size, size);
  EXPECT_LE(build_bvh(scene).levels.size(), std::size_t{kMaxBvhDepth});
  Engine engine(scene, BackendChoice::kCpu);
  EXPECT_NEAR(view_of(engine).trace({Ray{{0.5F, 0.3F, -2}, {0, 0, 1}}}).distance, 2, 1e-5);
}

TEST(Bvh, OfNoFacesIsMissed) {
  Engine engine({}, BackendChoice::kCpu);
  EXPECT_FALSE(view_of(engine).trace({Ray{{}, {0, 0, 1}}}).exists());
}

}  // namespace
}  // namespace hashlight::testing
