#include "extract/subject.h"

#include "core/fail.h"
#include "extract/views.h"
#include "math/quantile.h"
#include "math/rotation.h"
#include "mesh/disjoint_sets.h"
#include "render/ground.h"

namespace hashlight {
namespace {

constexpr int kSearchResolution = 128, kSearchViews = 32;

Voxel cell_at(Vec3 point) {
  return {0, each(point, [](float v) { return std::round(v); }).as<int>()};
}

/// How far above its plane the ground reaches near the subject.
double ground_clearance(const Ground& ground, const Survey& survey) {
  std::vector<double> heights{0};
  for (const Survey::Point& point : survey.points) {
    const double height = ground.height_of(point.position);
    if (std::abs(height) < 2 * ground.roughness && dot(point.normal, ground.up) > 0.8 &&
        length(point.position - ground.origin) < survey.distance / 2) {
      heights.push_back(height);
    }
  }
  const double middle = quantile(heights, 0.5, std::identity());
  const double spread = quantile(heights, 0.84, std::identity()) - middle;
  return middle + 3 * spread + ground.roughness / 3;
}

/// An upright box around the middle of the photos that stops short of the cameras and the ground.
CropBox search_box(const Survey& survey, const Scene* scene) {
  const auto is_cut_out = [](const Frame& frame) { return frame.photo.has_alpha; };
  const bool has_surroundings = scene == nullptr || !std::ranges::all_of(scene->frames, is_cut_out);
  const std::optional<Ground> ground = has_surroundings ? find_ground(survey) : std::nullopt;
  const Vec3d up = ground ? ground->up : survey.up;
  const double reach =
      0.75 * quantile(survey.eyes, 0.5, [&](Vec3d eye) { return length(eye - survey.subject); });
  const double below =
      ground ? lesser(ground->height_of(survey.subject) - ground_clearance(*ground, survey), reach)
             : reach;
  return {survey.subject + up * ((reach - below) / 2),
          {2 * reach, 2 * reach, reach + below},
          rotation_with_z(up, {0, 1, 0})};
}

/// The cells in which several views see a surface.
Lattice confirmed_cells(std::span<const RenderedView> views, const Region& region) {
  const std::size_t enough = views.size() > 8 ? 3 : 1;
  std::vector<Voxel> sightings;
  for (const RenderedView& view : views) {
    std::vector<Voxel> cells;
    for (int y = 0; y < view.pinhole().height; ++y) {
      view.each_point(y, [&](Vec3 point) {
        if (region.contains(point)) cells.push_back(cell_at(point));
      });
    }
    std::ranges::copy(Lattice(cells).voxels(), std::back_inserter(sightings));
  }
  std::sort(sightings.begin(), sightings.end());
  std::vector<Voxel> confirmed;
  for (std::size_t i = 0; i + enough <= sightings.size(); ++i) {
    if (sightings[i] == sightings[i + enough - 1]) confirmed.push_back(sightings[i]);
  }
  return Lattice(confirmed);
}

/// The connected pieces of `cells` that the middles of the photos show most.
std::vector<Voxel> aimed_at(const Lattice& cells, const Region& region, const Survey& survey) {
  constexpr int kMaxLead = 4;  ///< Of the piece that is shown most, over another that is kept.
  DisjointSets pieces(cells.size());
  const NeighborMap touching = cells.neighbors(cells.voxels(), kTouching);
  for (std::uint32_t row = 0; row < cells.size(); ++row) {
    for (const int other : touching.of(row)) {
      if (other >= 0) pieces.join(row, other);
    }
  }
  std::vector<int> votes(cells.size());
  int most = 1;
  for (const Survey::Point& point : survey.points) {
    const Vec3 place = region.from_dataset(point.position);
    const int row = point.is_central && region.contains(place) ? cells.find(cell_at(place)) : -1;
    if (row >= 0) most = greater(most, ++votes[pieces.root(row)]);
  }
  std::vector<Voxel> chosen;
  for (std::uint32_t row = 0; row < cells.size(); ++row) {
    if (kMaxLead * votes[pieces.root(row)] >= most) chosen.push_back(cells.voxels()[row]);
  }
  return chosen;
}

}  // namespace

Subject Subject::find(Field& field, const Scene* scene, const OnProgress& progress) {
  const OnProgress searching = [&](std::string_view /*stage*/, double share) {
    if (progress) progress("finding the subject", share);
  };
  searching("", 0);
  const Survey survey = Survey::of(field, photo_views(field, scene));
  Subject subject;
  const CropBox search = search_box(survey, scene);
  Region& coarse = subject.coarse_ = Region::of(search, kSearchResolution);
  // Rounding to whole cells must not move the floor.
  coarse.origin += coarse.axes.z * ((coarse.size.z * coarse.cell - search.size.z) / 2);
  const std::vector<Voxel> cells =
      aimed_at(confirmed_cells(render_views(field, scene, coarse, kSearchViews, searching), coarse),
               coarse, survey);
  if (cells.empty()) {
    fail("cannot isolate: nothing stands out in the middle of the photos; use a crop box instead");
  }
  subject.cells_ = Lattice(cells).transposed(kTouching);

  Vec3 low = coarse.size.as<float>(), high;
  for (const Voxel& cell : subject.cells_.voxels()) {
    const auto [x, y, z] = cell.at.as<float>();
    low = {lesser(low.x, x - 1), lesser(low.y, y - 1), greater(lesser(low.z, z - 1), -0.5F)};
    high = {greater(high.x, x + 1), greater(high.y, y + 1), greater(high.z, z + 1)};
  }
  subject.box_ = {coarse.to_dataset((low + high) / 2), (high - low).as<double>() * coarse.cell,
                  coarse.axes};
  return subject;
}

void Subject::drop_others(Surface& surface, const Region& region) const {
  DisjointSets pieces = connected_pieces(surface);
  std::vector<int> leads(surface.positions.size());  // Of the vertices at the subject, by piece.
  for (std::uint32_t vertex = 0; vertex < leads.size(); ++vertex) {
    const Vec3 place = coarse_.from_dataset(region.to_dataset(surface.positions[vertex]));
    leads[pieces.root(vertex)] += cells_.find(cell_at(place)) >= 0 ? 2 : -1;
  }
  keep_faces(surface, [&](const Face& face) { return leads[pieces.root(face[0])] > 0; });
}

}  // namespace hashlight
