#include "extract/subject.h"

#include "core/fail.h"
#include "extract/views.h"
#include "math/quantile.h"
#include "math/rotation.h"
#include "mesh/disjoint_sets.h"
#include "render/ground.h"
#include "scene/backdrop.h"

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
CropBox search_box(const Survey& survey, const std::optional<Ground>& ground) {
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

/// The box around some cells.
struct CellBox {
  Vec3 low{1e9F, 1e9F, 1e9F}, high{-1e9F, -1e9F, -1e9F};

  void add(Vec3i cell) {
    const auto [x, y, z] = cell.as<float>();
    low = {lesser(low.x, x), lesser(low.y, y), lesser(low.z, z)};
    high = {greater(high.x, x), greater(high.y, y), greater(high.z, z)};
  }
  bool overshadows(const CellBox& other) const {
    return other.low.x >= low.x && other.low.y >= low.y && other.high.x <= high.x &&
           other.high.y <= high.y;
  }
};

/// The connected pieces of `cells` that the middles of the photos show most, and the sizeable ones
/// straight above or below those. A mirror or a thin leg may have parted them.
std::vector<Voxel> aimed_at(const Lattice& cells, const Region& region, const Survey& survey) {
  constexpr int kMaxLeadInVotes = 4, kMaxLeadInCells = 100;
  DisjointSets sets(cells.size());
  const NeighborMap touching = cells.neighbors(cells.voxels(), kTouching);
  for (std::uint32_t row = 0; row < cells.size(); ++row) {
    for (const int other : touching.of(row)) {
      if (other >= 0) sets.join(row, other);
    }
  }
  struct Piece {
    int votes = 0, cells = 0;
    CellBox box;
  };
  std::vector<Piece> pieces(cells.size());  // By the root of their set.
  for (std::uint32_t row = 0; row < cells.size(); ++row) {
    ++pieces[sets.root(row)].cells;
    pieces[sets.root(row)].box.add(cells.voxels()[row].at);
  }
  for (const Survey::Point& point : survey.points) {
    const Vec3 place = region.from_dataset(point.position);
    const int row = point.is_central && region.contains(place) ? cells.find(cell_at(place)) : -1;
    if (row >= 0) ++pieces[sets.root(row)].votes;
  }
  const auto main = std::ranges::max_element(pieces, {}, &Piece::votes);
  std::vector<Voxel> chosen;
  for (std::uint32_t row = 0; row < cells.size() && main->votes > 0; ++row) {
    const Piece& piece = pieces[sets.root(row)];
    if (kMaxLeadInVotes * piece.votes >= main->votes ||
        (kMaxLeadInCells * piece.cells >= main->cells && main->box.overshadows(piece.box))) {
      chosen.push_back(cells.voxels()[row]);
    }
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

  const bool has_surroundings = scene == nullptr || !is_cut_out(*scene);
  const std::optional<Ground> ground = has_surroundings ? find_ground(survey) : std::nullopt;
  const CropBox search = search_box(survey, ground);
  Region& coarse = subject.coarse_ = Region::of(search, kSearchResolution);
  // Rounding to whole cells must not move the floor.
  coarse.origin += coarse.axes.z * ((coarse.size.z * coarse.cell - search.size.z) / 2);
  const std::vector<RenderedView> views =
      render_views(field, scene, coarse, kSearchViews, kSurfaceTransmittance, searching);
  const std::vector<Voxel> cells = aimed_at(confirmed_cells(views, coarse), coarse, survey);
  if (cells.empty()) {
    fail("cannot isolate: nothing stands out in the middle of the photos; use a crop box instead");
  }
  subject.cells_ = Lattice(cells).transposed(kTouching);

  CellBox around;
  for (const Voxel& cell : subject.cells_.voxels()) around.add(cell.at);
  const Vec3 high = around.high + 1;
  Vec3 low = around.low - 1;
  if (ground) low.z = -0.5F;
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

void drop_seldom_framed(Surface& surface, std::span<const Pinhole> pictures) {
  constexpr double kLeastShare = 1.0 / 3;
  struct Piece {
    double vertices = 0, framings = 0;
  };
  DisjointSets sets = connected_pieces(surface);
  std::vector<Piece> pieces(surface.positions.size());  // By the root of their set.
  for (std::uint32_t vertex = 0; vertex < pieces.size(); ++vertex) {
    Piece& piece = pieces[sets.root(vertex)];
    ++piece.vertices;
    for (const Pinhole& picture : pictures) {
      if (picture.pixel_at(picture.project(surface.positions[vertex])) >= 0) ++piece.framings;
    }
  }
  const Piece largest = std::ranges::max(pieces, {}, &Piece::vertices);
  keep_faces(surface, [&](const Face& face) {
    const Piece& piece = pieces[sets.root(face[0])];
    return piece.framings / piece.vertices >= kLeastShare * largest.framings / largest.vertices;
  });
}

std::vector<std::uint32_t> drop_strays(Surface& surface, float min_share, bool is_closed) {
  DisjointSets pieces = connected_pieces(surface);
  std::vector<double> areas(surface.positions.size()), volumes(areas.size());  // By piece.
  for (const Face& face : surface.faces) {
    const std::uint32_t piece = pieces.root(face[0]);
    const Vec3 area = surface.area_vector(face) / 2;
    areas[piece] += length(area);
    volumes[piece] += dot(area, surface.positions[face[0]] - surface.positions[piece]) / 3;
  }
  const auto largest = std::ranges::max_element(areas) - areas.begin();
  const double enough = min_share * surface_area(surface);
  const auto is_kept = [&](std::uint32_t vertex) {
    const std::uint32_t piece = pieces.root(vertex);
    return piece == largest || (areas[piece] > enough && (!is_closed || volumes[piece] > 0));
  };
  std::vector<std::uint32_t> sources;
  for (std::uint32_t vertex = 0; vertex < areas.size(); ++vertex) {
    if (is_kept(vertex)) sources.push_back(vertex);
  }
  keep_faces(surface, [&](const Face& face) { return is_kept(face[0]); });
  return sources;
}

}  // namespace hashlight
