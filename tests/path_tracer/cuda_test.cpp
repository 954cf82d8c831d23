// CUDA against the CPU. Both draw the same paths, of which rounding sends a few another way.
#include <gtest/gtest.h>

#include "device/memory.h"
#include "path_tracer/scenes.h"
#include "support/cuda.h"

namespace hashlight::testing {
namespace {

/// The sum of the differences' lengths, over that of the first list's own.
double relative_difference(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    difference += length(a[i] - b.at(i));
    size += length(a[i]);
  }
  return difference / size;
}

double relative_difference(const LinearImage& a, const LinearImage& b) {
  const auto colors = [](const LinearImage& image) {
    std::vector<Vec3> all;
    for (const Texel& texel : image.texels) all.push_back(texel.rgb);
    return all;
  };
  return relative_difference(colors(a), colors(b));
}

class CudaTracer : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    gpu = room.tracer(BackendChoice::kCuda);
  }

  Showroom room;
  Camera camera = looking_at({0, 0, 0.3}, {0.3, -3.5, 2.5}, 37);
  PathTracer cpu = room.tracer(BackendChoice::kCpu);
  std::optional<PathTracer> gpu;
  TraceOptions options{.samples_per_pixel = 16, .seed = 3, .bounces = 8};
};

TEST_F(CudaTracer, RendersAsTheCpuDoesAfterARefitToo) {
  EXPECT_LT(relative_difference(cpu.forward(camera, options), gpu->forward(camera, options)), 2e-3);
  const std::vector<Vec3> moved = shifted(room.scene.positions, {4, 157}, {0.5F, -1, 0.7F});
  cpu.move_vertices(moved);
  gpu->move_vertices(moved);
  EXPECT_LT(relative_difference(cpu.forward(camera, options), gpu->forward(camera, options)), 2e-3);
  EXPECT_NEAR(gpu->last_stats().samples, cpu.last_stats().samples, 100);
}

TEST_F(CudaTracer, LetsRaysThroughAlphaAsTheCpuDoes) {
  for (const int index : {Showroom::kPlastic, Showroom::kLamp}) {
    Material material = room.scene.materials[index];
    material.alpha_mode = AlphaMode::kBlend;
    material.alpha = 0.4F;
    cpu.set_material(index, material);
    gpu->set_material(index, material);
  }
  EXPECT_LT(relative_difference(cpu.forward(camera, options), gpu->forward(camera, options)), 2e-3);
}

TEST_F(CudaTracer, GivesTheSameInLittleMemory) {
  options.samples_per_pixel = 300;
  const LinearImage picture = gpu->forward(camera, options);
  const LinearImage sky = gpu->backward(camera, ramp(37), options).environment;
  gpu.reset();
  MemoryBudget& budget = MemoryBudget::of_gpu();
  const MemoryBudget::Limit roomy(budget, 1 << 30);
  const MemoryBudget::Limit tight(budget, (1 << 30) - budget.room() + (8 << 20));
  gpu = room.tracer(BackendChoice::kCuda);
  EXPECT_EQ(relative_difference(picture, gpu->forward(camera, options)), 0);
  EXPECT_LT(relative_difference(sky, gpu->backward(camera, ramp(37), options).environment), 1e-4);
}

TEST_F(CudaTracer, GivesTheCpusGradientsOfMaterialsAndLight) {
  cpu.set_medium(room.fog);
  gpu->set_medium(room.fog);
  const SceneGradient expected = cpu.backward(camera, ramp(37), options);
  const SceneGradient found = gpu->backward(camera, ramp(37), options);
  for (const int i : {Showroom::kAlbedo, Showroom::kFinish, Showroom::kEmission}) {
    EXPECT_LT(relative_difference(expected.textures[i], found.textures[i]), 0.01) << i;
  }
  EXPECT_LT(relative_difference(expected.environment, found.environment), 0.01);
  const auto constants = [](const SceneGradient& gradient) {
    std::vector<Vec3> all{gradient.absorption / 100, gradient.scattering / 100};
    for (const MaterialGradient& m : gradient.materials) {
      all.insert(all.end(), {m.albedo, m.emission, {m.roughness, m.metalness, 0}});
    }
    return all;
  };
  EXPECT_LT(relative_difference(constants(expected), constants(found)), 0.01);
}

TEST_F(CudaTracer, GivesTheCpusGradientsOfVertices) {
  for (const GeometryTerms terms :
       {GeometryTerms{true, false, false}, {false, true, false}, {false, false, true}}) {
    const GeometryGradient expected = cpu.geometry(camera, ramp(37), options, terms);
    const GeometryGradient found = gpu->geometry(camera, ramp(37), options, terms);
    EXPECT_LT(relative_difference(expected.positions, found.positions), 0.03);
    if (terms.interior) {
      EXPECT_LT(relative_difference(expected.normals, found.normals), 0.01);
    }
  }
}

}  // namespace
}  // namespace hashlight::testing
