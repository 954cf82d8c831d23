// Each sampler draws what its density says, by Pearson's chi-squared test.
#include <gtest/gtest.h>

#include <optional>

#include "path_tracer/engine.h"
#include "path_tracer/scenes.h"

namespace hashlight::testing {
namespace {

using namespace tracing;

constexpr int kDraws = 60'000;

/// Both lists have one last bin for the draws that fail. Bins that expect little are pooled.
::testing::AssertionResult counts_agree(const std::vector<double>& seen,
                                        const std::vector<double>& expected) {
  double statistic = 0, freedom = 0, pooled_seen = 0, pooled_expected = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (expected[i] < 10) {
      pooled_seen += seen[i];
      pooled_expected += expected[i];
    } else {
      statistic += std::pow(seen[i] - expected[i], 2) / expected[i];
      ++freedom;
    }
  }
  // The quadrature is good to about a thousandth of the draws.
  statistic +=
      std::pow(pooled_seen - pooled_expected, 2) / std::max(pooled_expected, 1e-3 * kDraws);
  if (freedom > 3 && statistic < freedom + 4.5 * std::sqrt(2 * freedom)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "chi-squared is " << statistic << " for " << freedom;
}

::testing::AssertionResult directions_agree(const std::function<std::optional<Vec3>(Random&)>& draw,
                                            const std::function<float(Vec3)>& pdf) {
  constexpr int kBins = 12, kFine = 32 * kBins;
  std::vector<double> seen(kBins * kBins + 1), expected(seen.size());
  expected.back() = kDraws;
  for (int y = 0; y < kFine; ++y) {
    const float polar = kPi * (static_cast<float>(y) + 0.5F) / kFine;
    for (int x = 0; x < kFine; ++x) {
      const double count = pdf(on_sphere(std::cos(polar), (static_cast<float>(x) + 0.5F) / kFine)) *
                           std::sin(polar) * 2 * square(kPi / kFine) * kDraws;
      expected[y * kBins / kFine * kBins + x * kBins / kFine] += count;
      expected.back() -= count;
    }
  }
  for (int i = 0; i < kDraws; ++i) {
    Random random(11, i);
    const std::optional<Vec3> d = draw(random);
    const auto bin = [](float share) {
      return clamp(static_cast<int>(share * kBins), 0, kBins - 1);
    };
    ++(d ? seen[bin(std::acos(clamp(d->z, -1.0F, 1.0F)) / kPi) * kBins +
                bin(std::atan2(d->y, d->x) / (2 * kPi) + 0.5F)]
         : seen.back());
  }
  return counts_agree(seen, expected);
}

::testing::AssertionResult sampler_agrees(const Bsdf<float>& bsdf, const Bsdf<float>& claimed) {
  return directions_agree(
      [&](Random& random) {
        const BsdfSample sample = bsdf.sample(random);
        return sample.value.pdf > 0 ? std::optional(sample.direction) : std::nullopt;
      },
      [&](Vec3 wi) { return claimed.evaluate(wi).pdf; });
}

Bsdf<float> bsdf_of(const Material& material, float cosine, bool inside = false) {
  return {bsdf_kind(material), on_sphere(cosine, 0.3F), {0, 0, 1},
          material.roughness,  material.metalness,      inside ? 1 / material.ior : material.ior};
}

TEST(Sampling, OfEachRoughMaterialFollowsItsDensity) {
  using enum MaterialType;
  const Material materials[] = {
      {.type = kLambert},
      {.type = kConductor, .metalness = 1},
      {.type = kRoughDielectric, .roughness = 0.7F},
      {.type = kRoughPlastic},
      {.type = kMetallicRoughness, .metalness = 0.4F},
      {.type = kMetallicRoughness, .metalness = 0.2F, .specular = 0.5F, .transmission = 0.6F},
      {.type = kMetallicRoughness, .roughness = 0.7F, .transmission = 0.6F, .thin_walled = false}};
  for (const Material& material : materials) {
    for (const float cosine : {0.9F, 0.3F}) {
      const Bsdf<float> bsdf = bsdf_of(material, cosine);
      EXPECT_TRUE(sampler_agrees(bsdf, bsdf)) << &material - materials << " at " << cosine;
    }
  }
  const Bsdf<float> from_inside = bsdf_of(materials[2], 0.7F, true);
  EXPECT_TRUE(sampler_agrees(from_inside, from_inside));
  const Bsdf<float> phase = in_medium({{}, {0, 0, 1}}, 1).bsdf;
  EXPECT_TRUE(sampler_agrees(phase, phase));
}

TEST(Sampling, WithASlightlyWrongDensityIsNoticed) {
  Material metal{.type = MaterialType::kConductor, .metalness = 1};
  const Bsdf<float> drawn = bsdf_of(metal, 0.9F);
  metal.roughness += 0.02F;
  EXPECT_FALSE(sampler_agrees(drawn, bsdf_of(metal, 0.9F)));
}

TEST(Sampling, OfSmoothGlassFollowsFresnelAndSnell) {
  const Bsdf<float> glass = bsdf_of({.type = MaterialType::kSmoothDielectric}, 0.5F);
  int reflections = 0;
  for (int i = 0; i < kDraws; ++i) {
    Random random(5, i);
    const Vec3 wi = glass.sample(random).direction;
    reflections += wi.z > 0 ? 1 : 0;
    ASSERT_NEAR(wi.x, -glass.wo.x / (wi.z > 0 ? 1 : 1.5), 1e-5);
  }
  EXPECT_NEAR(static_cast<double>(reflections) / kDraws, 0.0892, 0.004);  // At 60°.
}

TEST(Sampling, OfLightsFollowsTheirDensity) {
  MeshScene scene;
  add_quad(scene, {.emission = {1, 2, 3}}, {0.2F, 0, 1}, {0.9F, 0.2F, 0}, {0, 1, 0.2F});
  add_quad(scene, {.emission = {4, 0, 0}}, {0, 0.3F, -1}, {0.5F, 0.3F, 0.1F}, {-0.3F, 0.8F, 0});
  Engine engine(scene, BackendChoice::kCpu);
  engine.set_environment(sunny_sky());
  const SceneView view = engine.plan(looking_at({}, {1, 0, 0}, 1), {}).scene;
  EXPECT_TRUE(directions_agree(
      [&](Random& random) { return sample_light(view, {}, random).direction; },
      [&](Vec3 direction) {
        const Light light = light_along(view, {{}, direction});
        const float behind = view.environment.towards(direction).pdf * view.environment_chance;
        return light.pdf + (light.hit.exists() ? behind : 0);
      }));
}

TEST(Sampling, OfDistancesInTheMediumFollowsTheirDensity) {
  const MediumView medium{true, {1, 1, 1}, {0.3F, 1, 2}, {}, {1, 1, 1}};
  constexpr int kBins = 20;
  std::vector<double> seen(kBins + 1), expected(kBins + 1);
  const auto beyond = [&](int bin) {
    return kDraws *
           mean(each(medium.scattering, [&](float s) { return std::exp(-s * 0.1F * bin); }));
  };
  for (int i = 0; i <= kBins; ++i) expected[i] = beyond(i) - (i < kBins ? beyond(i + 1) : 0);
  for (int i = 0; i < kDraws; ++i) {
    Random random(9, i);
    const Flight flight = medium.fly({{-3, 0, 0}, {1, 0, 0}}, kFar, random);
    ++seen[flight.scatters ? static_cast<int>((flight.distance - 2) * 10) : kBins];
  }
  EXPECT_TRUE(counts_agree(seen, expected));
}

}  // namespace
}  // namespace hashlight::testing
