#include "train/stereo/stereo.h"

#include <algorithm>
#include <utility>

#include "device/parallel.h"
#include "train/stereo/sweep.h"
#include "train/stereo/tiles.h"

namespace hashlight {
namespace {

constexpr int kLongSide = 384;            ///< Of the small copies.
constexpr float kLeastContrast = 0.008F;  ///< Of a keypoint.

/// The photos as they are matched. Tiles are [view][kTilesPerPhoto].
struct Views {
  std::vector<StereoView> views;
  std::vector<float> pixels;
  std::vector<TileLook> tiles;

  std::span<TileLook> tiles_of(std::size_t view) {
    return std::span(tiles).subspan(view * kTilesPerPhoto, kTilesPerPhoto);
  }
};

Vec2 pixel_at(const StereoView& view, TilePoint point) {
  const Intrinsics& size = view.camera.intrinsics;
  return {point.at.x * size.width / kTilesAlong, point.at.y * size.height / kTilesAlong};
}

TilePoint tile_point(const StereoView& view, Vec2 pixel) {
  return TilePoint::of(pixel, view.camera.intrinsics.width, view.camera.intrinsics.height);
}

/// Fills a view's grey pixels and its tiles' colours. Each pixel is the mean of a few taps.
void copy_small(const TrainingPhoto& photo, const StereoView& view, float* grey,
                std::span<TileLook> tiles) {
  constexpr int kTaps = 2;
  const Intrinsics &large = photo.camera.intrinsics, &small = view.camera.intrinsics;
  const auto source = [](int tap, int small_side, int large_side) {
    return static_cast<int>((2LL * tap + 1) * large_side / (2LL * kTaps * small_side));
  };
  std::vector<int> columns(std::size_t{kTaps} * small.width);
  for (int i = 0; i < std::ssize(columns); ++i) columns[i] = source(i, small.width, large.width);
  std::vector<float> counts(kTilesPerPhoto, 1e-6F);
  for (int y = 0; y < small.height; ++y) {
    const std::uint8_t* rows[kTaps];
    for (int i = 0; i < kTaps; ++i)
      rows[i] = photo.row(source(kTaps * y + i, small.height, large.height));
    for (int x = 0; x < small.width; ++x) {
      Vec3 color;
      for (const std::uint8_t* row : rows) {
        for (int i = 0; i < kTaps; ++i)
          color += read_pixel(row, photo.format, columns[kTaps * x + i]).rgb;
      }
      color = color / (kTaps * kTaps);
      *grey++ = dot(color, {0.3F, 0.5F, 0.2F});
      const int tile = tile_point(view, {x + 0.5F, y + 0.5F}).tile();
      tiles[tile].color += color;
      ++counts[tile];
    }
  }
  for (int tile = 0; tile < kTilesPerPhoto; ++tile)
    tiles[tile].color = tiles[tile].color / counts[tile];
}

/// Gives each tile the place where its grey changes most.
void find_keypoints(const StereoView& view, const float* grey, std::span<TileLook> tiles) {
  const int width = view.camera.intrinsics.width;
  for (int y = 1; y + 1 < view.camera.intrinsics.height; ++y) {
    for (int x = 1; x + 1 < width; ++x) {
      const float* const here = grey + (y * width + x);
      const float contrast = length(Vec2{here[1] - here[-1], here[width] - here[-width]}) / 2;
      const TilePoint point = tile_point(view, {x + 0.5F, y + 0.5F});
      TileLook& tile = tiles[point.tile()];
      if (contrast <= tile.contrast) continue;
      tile.contrast = contrast;
      tile.keypoint = point;
    }
  }
}

Vec3 color_around(const TrainingPhoto& photo, TilePoint point) {
  const Intrinsics& size = photo.camera.intrinsics;
  const int spacing = divide_up(2 * std::max(size.width, size.height), kLongSide);
  const auto near = [&](float at, int side, int steps) {
    return clamp(static_cast<int>(at * side / kTilesAlong) + steps * spacing, 0, side - 1);
  };
  Vec3 sum;
  for (int tap = 0; tap < 9; ++tap) {
    sum += read_pixel(photo.row(near(point.at.y, size.height, tap / 3 - 1)), photo.format,
                      near(point.at.x, size.width, tap % 3 - 1))
               .rgb;
  }
  return sum / 9;
}

/// Views that see this one's subject from a little to the side: far enough to tell depths apart,
/// and near enough that patches look alike.
void choose_neighbors(std::span<const StereoView> views, StereoView& view, float scene_distance) {
  constexpr float kBestAngle = 0.13F, kLeastAngle = 0.02F, kMostAngle = 0.8F;
  const Vec3 forward = -view.camera.rotation.z;
  const Vec3 subject = view.camera.position + forward * scene_distance;
  std::vector<std::pair<float, int>> costs;
  for (int i = 0; i < std::ssize(views); ++i) {
    const RayCamera& other = views[i].camera;
    const Vec3 way = subject - other.position;
    const float angle = length(normalize(way) - forward);
    if (!(angle > kLeastAngle && angle < kMostAngle) || !other.sees(subject, 0.2F * scene_distance))
      continue;
    const float zoom =
        length(way) / scene_distance * view.camera.intrinsics.fx / other.intrinsics.fx;
    const float turn = length(other.rotation.z + forward);
    costs.emplace_back(std::abs(std::log(angle / kBestAngle)) + 3 * std::abs(std::log(zoom)) + turn,
                       i);
  }
  std::ranges::sort(costs);
  for (int i = 0; i < std::min<int>(StereoView::kNeighbors, std::ssize(costs)); ++i) {
    view.neighbors[i] = costs[i].second;
  }
}

Views prepare(std::span<const TrainingPhoto> photos, int stride, const StereoSetup& setup) {
  Views all;
  std::size_t pixels = 0;
  for (std::size_t i = 0; i < photos.size(); i += stride) {
    const RayCamera camera = shrunk(photos[i].camera, kLongSide);
    all.views.push_back({camera, pixels, 0.25F * setup.scene_distance});
    pixels += std::size_t{1} * camera.intrinsics.width * camera.intrinsics.height;
  }
  all.pixels = large_vector<float>(pixels);
  all.tiles.resize(all.views.size() * kTilesPerPhoto);
  parallel_for(all.views.size(), 1, [&](std::size_t i) {
    StereoView& view = all.views[i];
    const std::span<TileLook> tiles = all.tiles_of(i);
    copy_small(photos[i * stride], view, &all.pixels[view.offset], tiles);
    find_keypoints(view, &all.pixels[view.offset], tiles);
    choose_neighbors(all.views, view, setup.scene_distance);
    for (int tile = 0; tile < kTilesPerPhoto; ++tile) {
      const Ray ray = view.camera.ray_through(pixel_at(view, TilePoint::center_of(tile)));
      tiles[tile].keypoint_color = color_around(photos[i * stride], tiles[tile].keypoint);
      tiles[tile].looks_up = dot(ray.direction, setup.up) > -0.1F;
    }
  });
  return all;
}

std::vector<float> sweep_all(const Views& all, std::span<const Keypoint> keypoints,
                             [[maybe_unused]] bool on_gpu) {
#ifdef HASHLIGHT_WITH_CUDA
  if (on_gpu) return sweep_on_gpu(all.views, all.pixels, keypoints);
#endif
  const Sweep sweep{all.views.data(), all.pixels.data()};
  std::vector<float> distances(keypoints.size());
  parallel_for(keypoints.size(), 64, [&](std::size_t i) { distances[i] = sweep(keypoints[i]); });
  return distances;
}

/// The distance along each tile's keypoint; 0 where it was not found.
std::vector<float> match(const Views& all, bool on_gpu) {
  std::vector<Keypoint> keypoints;
  std::vector<std::size_t> owners;
  for (std::size_t tile = 0; tile < all.tiles.size(); ++tile) {
    const auto index = static_cast<int>(tile / kTilesPerPhoto);
    const StereoView& view = all.views[index];
    const Vec2 pixel = pixel_at(view, all.tiles[tile].keypoint);
    if (all.tiles[tile].contrast < kLeastContrast || !view.contains(pixel, Sweep::kMargin) ||
        view.neighbors[1] < 0) {
      continue;
    }
    keypoints.push_back({index, pixel});
    owners.push_back(tile);
  }
  const std::vector<float> found = sweep_all(all, keypoints, on_gpu);
  std::vector<float> distances(all.tiles.size());
  for (std::size_t i = 0; i < found.size(); ++i) distances[owners[i]] = found[i];
  return distances;
}

/// Whether a view found a surface of its own at `point`, in the tiles around it.
bool confirms(const StereoView& view, std::span<const float> distances, Vec3 point) {
  const Vec2 pixel = view.pixel_of(point);
  if (!view.contains(pixel, 0)) return false;
  const TilePoint center = tile_point(view, pixel);
  const float inverse = 1 / length(point - view.camera.position);
  const float tolerance = 0.03F * inverse + 0.5F / (view.nearest * Sweep::kDepths);
  for (const float down : {-1.0F, 0.0F, 1.0F}) {
    for (const float across : {-1.0F, 0.0F, 1.0F}) {
      const float distance =
          distances[TilePoint{{center.at.x + across, center.at.y + down}}.tile()];
      if (distance > 0 && std::abs(1 / distance - inverse) < tolerance) return true;
    }
  }
  return false;
}

/// Gives a view's tiles the depths of those matches that a neighbour confirms.
void keep_confirmed(Views& all, std::size_t index, std::span<const float> distances,
                    std::vector<Vec3>& points) {
  const StereoView& view = all.views[index];
  for (int i = 0; i < kTilesPerPhoto; ++i) {
    TileLook& tile = all.tiles_of(index)[i];
    const float distance = distances[index * kTilesPerPhoto + i];
    if (distance == 0) continue;
    const Vec2 pixel = pixel_at(view, tile.keypoint);
    const Ray ray = view.camera.ray_in_camera(pixel);
    const Vec3 point = view.camera.to_model(ray, pixel, 0.5F).at(distance);
    const bool confirmed = std::ranges::any_of(view.neighbors, [&](int other) {
      return other >= 0 &&
             confirms(all.views[other], distances.subspan(std::size_t{1} * other * kTilesPerPhoto),
                      point);
    });
    if (!confirmed) continue;
    tile.depth = distance * depth_of(view.camera.intrinsics.lens, ray.direction);
    points.push_back(point);
  }
}

/// Gives each tile without a match the depth of the nearest sparse point in it. That may be hidden
/// from this view, so the neighbours must agree on it.
void add_sparse_points(Views& all, std::size_t index, const TrainingPhoto& photo,
                       std::span<const Vec3> points) {
  constexpr std::size_t kMostPoints = 20'000;
  constexpr float kLeastAgreement = 0.45F;
  const StereoView& view = all.views[index];
  struct Sighted {
    Vec2 pixel;
    float distance = 0;
  };
  std::vector<Sighted> nearest(kTilesPerPhoto);
  for (std::size_t i = 0; i < points.size(); i += divide_up(points.size(), kMostPoints)) {
    const Sighted point{view.pixel_of(points[i]), length(points[i] - view.camera.position)};
    if (!view.contains(point.pixel, Sweep::kMargin)) continue;
    Sighted& known = nearest[tile_point(view, point.pixel).tile()];
    if (known.distance == 0 || point.distance < known.distance) known = point;
  }
  const Sweep sweep{all.views.data(), all.pixels.data()};
  for (int i = 0; i < kTilesPerPhoto; ++i) {
    TileLook& tile = all.tiles_of(index)[i];
    const auto [pixel, distance] = nearest[i];
    if (tile.depth > 0 || distance == 0) continue;
    const float agreement =
        sweep.agreement(view, sweep.patch_at(view, pixel), Sweep::rays_at(view, pixel), distance);
    if (agreement < kLeastAgreement) continue;
    tile.keypoint = tile_point(view, pixel);
    tile.keypoint_color = color_around(photo, tile.keypoint);
    tile.depth = distance *
                 depth_of(view.camera.intrinsics.lens, view.camera.ray_in_camera(pixel).direction);
  }
}

Vec3 mean_sky_color(std::span<const TileLook> tiles, std::span<const DepthPrior> priors) {
  Vec3 sum = DepthPriors::kUnseenSky;
  float count = 1;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    if (priors[i].free_depth != DepthPrior::kSky) continue;
    sum += tiles[i].color;
    ++count;
  }
  return sum / count;
}

}  // namespace

DepthPriors find_depth_priors(std::span<const TrainingPhoto> photos,
                              std::span<const Vec3> sparse_points, const StereoSetup& setup) {
  if (setup.most_photos == 0 || photos.empty()) return {};
  const int stride = divide_up(static_cast<int>(photos.size()), setup.most_photos);
  Views all = prepare(photos, stride, setup);
  const std::vector<float> distances = match(all, setup.on_gpu);
  DepthPriors priors{std::vector<DepthPrior>(all.tiles.size()), stride};
  priors.points = parallel_collect<Vec3>(all.views.size(), 1, [&](std::size_t view, auto& points) {
    keep_confirmed(all, view, distances, points);
    add_sparse_points(all, view, photos[view * stride], sparse_points);
    fill_priors(all.tiles_of(view),
                std::span(priors.tiles).subspan(view * kTilesPerPhoto, kTilesPerPhoto));
  });
  priors.sky_color = mean_sky_color(all.tiles, priors.tiles);
  return priors;
}

}  // namespace hashlight
