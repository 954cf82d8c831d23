#include "hashlight/meshing.h"

#include "core/fail.h"
#include "extract/density_field.h"
#include "extract/fusion.h"
#include "extract/marching_cubes.h"
#include "extract/paint.h"
#include "extract/range_check.h"
#include "extract/views.h"
#include "math/random.h"

namespace hashlight {
namespace {

/// A surface, and what it takes to finish it.
class Mesher {
 public:
  Mesher(Field& field, const Scene* scene, const SurfaceOptions& options,
         const OnProgress& progress)
      : field_(field),
        progress_(progress),
        region_(Region::of(field, options.resolution)),
        truncation_(greater(kTruncationCells,
                            static_cast<float>(kSoftness / field.framing().scale / region_.cell))),
        views_(render_views(field, scene, region_, options.views, progress)) {
    SparseField distances = sample_field(options);
    const Stage stage(progress, "extracting the surface");
    smooth(distances, options.smoothing);
    surface_ = extract_surface(distances);
    if (surface_.faces.empty()) {
      fail("the model has no surface to export; train it longer, or {}",
           options.density_threshold ? "lower the density threshold" : "widen the crop box");
    }
    drop_fragments(surface_, options.min_fragment);
  }

  void limit_faces(int max_faces) {
    simplify(surface_, max_faces, Stage(progress_, "simplifying"));
    if (surface_.faces.empty()) fail("{} faces are too few for this model; allow more", max_faces);
  }

  Mesh with_vertex_colors() {
    Mesh mesh = painted(vertex_points());
    mesh.faces = std::move(surface_.faces);
    return mesh;
  }

  Mesh with_texture(int size) {
    const Stage stage(progress_, "unwrapping");
    const std::vector<Vec3> normals = vertex_normals(surface_);
    Atlas atlas = unwrap(surface_, normals, size);
    const TexelPoints texels = texel_points(atlas, surface_, normals);

    Mesh mesh;
    for (std::size_t i = 0; i < atlas.sources.size(); ++i) {
      add_vertex({surface_.positions[atlas.sources[i]], normals[atlas.sources[i]]}, mesh);
      mesh.uvs.push_back(atlas.places[i] * (1.0F / size));
    }
    mesh.faces = std::move(atlas.faces);
    mesh.texture =
        fill_texture(size, texels.texels, paint(texels.points, 1 / atlas.texels_per_unit));
    return mesh;
  }

  /// One vertex at random from each of `count` equal runs, which are each compact in space.
  Mesh as_points(std::size_t count) const {
    std::vector<SurfacePoint> points = vertex_points();
    const std::size_t all = points.size();
    if (count == 0 || count >= all) return painted(points);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t first = i * all / count;
      points[i] = points[first + Random(0, i).below((i + 1) * all / count - first)];
    }
    points.resize(count);
    return painted(points);
  }

 private:
  static constexpr float kTruncationCells = 2.5F;
  /// Views differ by about this much on where a model's surface is, in its units.
  static constexpr double kSoftness = 0.005;

  SparseField sample_field(const SurfaceOptions& options) const {
    const BackendChoice backend = backend_of(field_);
    if (!options.density_threshold) return fuse(views_, region_, truncation_, backend, progress_);
    return sample_density([&](std::span<const Vec3d> points) { return field_.densities(points); },
                          occupied_balls(field_, region_), region_, *options.density_threshold,
                          backend, progress_);
  }

  std::vector<SurfacePoint> vertex_points() const {
    std::vector<SurfacePoint> points;
    points.reserve(surface_.positions.size());
    for (const Vec3 normal : vertex_normals(surface_)) {
      points.push_back({surface_.positions[points.size()], normal});
    }
    return points;
  }

  std::vector<Srgb8> paint(std::span<const SurfacePoint> points, float spacing) const {
    const Painter painter{field_, region_, views_, 1.5F * truncation_};
    return painter.paint(points, spacing, Stage(progress_, "painting"));
  }

  Mesh painted(std::span<const SurfacePoint> points) const {
    double area = 0;
    for (const Face& face : surface_.faces) area += length(surface_.area_vector(face)) / 2;
    Mesh mesh;
    mesh.colors =
        paint(points, greater(static_cast<float>(std::sqrt(area / points.size())) / 2, 1.0F));
    for (const SurfacePoint& point : points) add_vertex(point, mesh);
    return mesh;
  }

  void add_vertex(const SurfacePoint& point, Mesh& mesh) const {
    mesh.positions.push_back(region_.to_dataset(point.position));
    mesh.normals.push_back(region_.axes.as<float>() * point.normal);
  }

  Field& field_;
  const OnProgress& progress_;
  Region region_;
  float truncation_;  ///< In cells.
  std::vector<RenderedView> views_;
  Surface surface_;
};

void check_surface_options(const SurfaceOptions& options) {
  check_within("the resolution", options.resolution, kMinResolution, kMaxMeshResolution);
  check_within("the number of views", options.views, 1, kMaxViews);
  check_within("smoothing", options.smoothing, 0, kMaxSmoothing);
  check_within("the least fragment", options.min_fragment, 0, 1);
  check_within("the density threshold", options.density_threshold.value_or(0),
               -kMaxDensityThreshold, kMaxDensityThreshold);
}

}  // namespace

Mesh make_mesh(Field& field, const Scene* scene, const MeshOptions& options,
               const OnProgress& progress) {
  check_surface_options(options.surface);
  const bool textured = options.texture_size != 0;
  if (textured) {
    check_within("the texture's size", options.texture_size, kMinTextureSize, kMaxTextureSize);
  }
  Mesher mesher(field, scene, options.surface, progress);
  if (options.max_faces > 0) mesher.limit_faces(options.max_faces);
  Mesh mesh = textured ? mesher.with_texture(options.texture_size) : mesher.with_vertex_colors();
  mesh.up = field.framing().up;
  return mesh;
}

Mesh make_points(Field& field, const Scene* scene, const PointOptions& options,
                 const OnProgress& progress) {
  check_surface_options(options.surface);
  const Mesher mesher(field, scene, options.surface, progress);
  Mesh points = mesher.as_points(greater(options.max_points, 0));
  points.up = field.framing().up;
  return points;
}

}  // namespace hashlight
