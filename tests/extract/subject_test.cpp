#include "extract/subject.h"

#include <gtest/gtest.h>

namespace hashlight {
namespace {

/// A negative `size` makes it face inwards.
void add_tetrahedron(Surface& surface, Vec3 corner, float size) {
  const std::uint32_t at = surface.positions.size();
  for (const Vec3 offset : {Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
    surface.positions.push_back(corner + offset * size);
  for (const Face& face : {Face{0, 2, 1}, Face{0, 1, 3}, Face{0, 3, 2}, Face{1, 2, 3}})
    surface.faces.push_back({at + face[0], at + face[1], at + face[2]});
}

TEST(Subject, LosesAFloaterBeforeOneCameraAndKeepsAPartThatMostFrame) {
  std::vector<Pinhole> pictures;
  for (const float x : {-6.0F, -2.0F, 2.0F, 6.0F}) {
    pictures.emplace_back(Intrinsics{100, 100, 50, 50, 50, 50}, Mat3{}, Vec3{x, 0, 10});
  }
  Surface surface;
  add_tetrahedron(surface, {}, 1);
  add_tetrahedron(surface, {-6, 0, 9}, 0.1F);
  add_tetrahedron(surface, {6, 0, 0}, 1);
  drop_seldom_framed(surface, pictures);
  EXPECT_EQ(surface.faces.size(), 8U);
  for (const Vec3 position : surface.positions) EXPECT_LE(position.z, 1);
}

TEST(Subject, LosesCrumbsAndBubblesAndKeepsItsParts) {
  Surface closed;
  add_tetrahedron(closed, {-1, 0, 0}, 0.1F);
  add_tetrahedron(closed, {}, 10);
  add_tetrahedron(closed, {3, 3, 3}, -2);
  add_tetrahedron(closed, {20, 0, 0}, 2);
  Surface open = closed;
  EXPECT_EQ(drop_strays(closed, 0.002F, true),
            (std::vector<std::uint32_t>{4, 5, 6, 7, 12, 13, 14, 15}));
  EXPECT_EQ(closed.faces.size(), 8U);
  EXPECT_EQ(drop_strays(open, 0.002F, false).size(), 12U);
  EXPECT_EQ(drop_strays(open, 1, false).size(), 4U);
}

}  // namespace
}  // namespace hashlight
