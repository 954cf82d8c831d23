// Atlases and normal maps, on shapes whose truth is known.
#include <gtest/gtest.h>

#include "mesh/atlas/normal_map.h"
#include "shapes.h"
#include "support/errors.h"

namespace hashlight {
namespace {

using namespace testing;

const OnProgress kNoListener;

Atlas atlas_of(const Surface& surface, int size) {
  return unwrap(surface, size, Stage(kNoListener, ""));
}

/// A shallow ramp of three turns, which covers itself when seen from above.
Surface spiral_ramp() {
  Surface ramp;
  for (std::uint32_t step = 0; step < 150; ++step) {
    const float angle = static_cast<float>(step) * kPi / 25;
    for (const float radius : {4.0F, 6.0F}) {
      ramp.positions.push_back({radius * std::cos(angle), radius * std::sin(angle), angle / 4});
    }
    const std::uint32_t i = 2 * step;
    if (step > 0) ramp.faces.insert(ramp.faces.end(), {{i - 2, i - 1, i + 1}, {i - 2, i + 1, i}});
  }
  // A large face beside it, so that the whole ramp would fit in one chart.
  ramp.positions.insert(ramp.positions.end(), {{10, 0, 0}, {210, 0, 0}, {10, 200, 0}});
  ramp.faces.push_back({300, 301, 302});
  return ramp;
}

/// A gyroid, which is all saddles and handles.
Surface gyroid() {
  return extract_surface(dense_field(8, [](Vec3 p) {
    const auto [x, y, z] = p / 4;
    return std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x);
  }));
}

/// The greatest distance, in texels, between a point of a face and what the texture shows there.
float worst_texture_miss(const Surface& surface, int size) {
  const Atlas atlas = atlas_of(surface, size);
  EXPECT_EQ(atlas.faces.size(), surface.faces.size());
  const std::vector<Vec3> positions = atlas.copies_of(surface.positions);
  const TexelMap texels(atlas);
  float worst = 0;
  for (std::uint32_t face = 0; face < atlas.faces.size(); ++face) {
    const auto [a, b, c] = atlas.faces[face];
    const auto place = [&](unsigned i) { return Vec3{atlas.places[i].x, atlas.places[i].y}; };
    const FacePoint point{face, {0.8F, 0.1F, 0.1F}};
    const Vec3i first = (blend(point.weights, place(a), place(b), place(c)) - 0.5F).as<int>();
    for (const int tap : {0, 1, size, size + 1}) {  // Those of bilinear filtering.
      const FacePoint& shown = texels.points[texels.shown.at(first.y * size + first.x + tap)];
      const Vec3 miss = shown.of(atlas.faces, positions) - point.of(atlas.faces, positions);
      worst = greater(worst, length(miss) * atlas.texels_per_unit);
    }
  }
  return worst;
}

TEST(Atlas, EachFaceFindsItsOwnPlaceInTheTexture) {
  EXPECT_LT(worst_texture_miss(sphere_surface(15), 512), 4);
  EXPECT_LT(worst_texture_miss(spiral_ramp(), 512), 4);
}

TEST(Atlas, FacesSmallerThanATexelDoNotFoldOverOthers) {
  EXPECT_LT(worst_texture_miss(gyroid(), 160), 6);
}

TEST(Atlas, HasFewChartsThatFillTheTextureWithLittleStretch) {
  const Surface surface = gyroid();
  const Atlas atlas = atlas_of(surface, 1024);
  double covered = 0, even = 0;
  for (const auto& [a, b, c] : atlas.faces) {
    const auto place = [&](unsigned i) { return Vec3{atlas.places[i].x, atlas.places[i].y}; };
    const float area = cross(place(c) - place(a), place(b) - place(a)).z / 2;
    ASSERT_GT(area, -1e-3);
    const Face source{atlas.sources[a], atlas.sources[b], atlas.sources[c]};
    const float due = length(surface.area_vector(source)) / 2 * square(atlas.texels_per_unit);
    covered += area;
    if (area > due / 1.3 && area < due * 1.3) even += area;
  }
  EXPECT_LT(atlas.chart_ends.size(), 250U);
  EXPECT_GT(covered / (1024 * 1024), 0.62);
  EXPECT_GT(even / covered, 0.95);
}

TEST(Atlas, RefusesATextureThatIsTooSmall) {
  Surface confetti;
  for (std::uint32_t i = 0; i < 6000; i += 3) {
    confetti.positions.insert(confetti.positions.end(), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    confetti.faces.push_back({i, i + 1, i + 2});
  }
  EXPECT_TRUE(fails_with("too small", [&] { atlas_of(confetti, 64); }));
}

TEST(NormalMap, GivesACoarseSheetTheRipplesThatItLost) {
  const auto true_normal = [](Vec3 p) {
    return normalize(Vec3{-0.25F * std::cos(p.x / 2), -0.2F * std::cos(p.y / 3), 1});
  };
  Surface sheet = extract_surface(dense_field(
      10, [](Vec3 p) { return p.z - 8.5F - 0.5F * std::sin(p.x / 2) - 0.6F * std::sin(p.y / 3); }));
  drop_fragments(sheet, 0);
  const DetailedSurface detail(sheet);
  const std::vector<std::uint32_t> sources = simplify(sheet, 40, Stage(kNoListener, ""));
  const Atlas atlas = atlas_of(sheet, 128);
  const std::vector<Vec3> positions = atlas.copies_of(sheet.positions);
  const std::vector<Vec3> normals = atlas.copies_of(vertex_normals(sheet));
  const std::vector<Vec3> tangents = vertex_tangents(atlas, positions, normals);
  const TexelMap texels(atlas);
  const std::vector<SurfacePoint> points = texels.surface_points(atlas.faces, positions, normals);
  const Texture map =
      bake_normal_map(detail, atlas.copies_of(sources), atlas, texels, points, tangents);

  double plain_miss = 0, mapped_miss = 0;
  for (std::size_t texel = 0; texel < map.texels.size(); ++texel) {
    const FacePoint& on = texels.points[texels.shown[texel]];
    const auto [position, normal] = points[texels.shown[texel]];
    // The frame is made here from the face alone, as a viewer would without tangents.
    const auto [a, b, c] = atlas.faces[on.face];
    const Vec2 from = atlas.places[a];
    const Vec3 up = (positions[c] - positions[a]) * (atlas.places[b].x - from.x) -
                    (positions[b] - positions[a]) * (atlas.places[c].x - from.x);
    const Vec3 right = normalize(cross(up, normal));
    const auto [r, g, h] = map.texels[texel];
    const Vec3 mapped = Mat3{right, cross(normal, right), normal} *
                        (Vector3<int>{r, g, h}.as<float>() / 127.5F - 1);
    plain_miss += length(normal - true_normal(position));
    mapped_miss += length(mapped - true_normal(position));
  }
  EXPECT_LT(mapped_miss, plain_miss / 4);
}

}  // namespace
}  // namespace hashlight
