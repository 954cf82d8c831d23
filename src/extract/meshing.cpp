#include "hashlight/meshing.h"

#include "core/fail.h"
#include "extract/agreement/agreement.h"
#include "extract/closing.h"
#include "extract/density_field.h"
#include "extract/fusion.h"
#include "extract/marching_cubes.h"
#include "extract/paint.h"
#include "extract/range_check.h"
#include "extract/subject.h"
#include "extract/views.h"
#include "math/random.h"
#include "mesh/atlas/normal_map.h"
#include "mesh/denoise.h"
#include "scene/backdrop.h"

namespace hashlight {
namespace {

/// Where along its rays a surface is first taken to be.
struct DepthRule {
  float transmittance = kSurfaceTransmittance;
  float match_margin = 0;  ///< For `match_photos`.

  /// A radiance field explains something shiny as a thin veil with the reflections behind it. The
  /// median depth is that of the reflections, which also match between neighbouring photos. Around
  /// a cut-out object there is little fog to mistake for a veil, so its surface is taken sooner.
  static DepthRule for_cut_out(const SurfaceOptions& options) {
    return {.transmittance = options.wrap ? 0.95F : 0.85F, .match_margin = 0.35F};
  }
};

/// A surface, and what it takes to finish it.
class Mesher {
 public:
  Mesher(Field& field, const Scene* scene, const SurfaceOptions& options,
         const OnProgress& progress)
      : field_(field),
        progress_(progress),
        subject_(options.isolate ? std::optional(Subject::find(field, scene, progress))
                                 : std::nullopt),
        region_(subject_ ? Region::of(subject_->box(), options.resolution)
                         : Region::of(field, options.resolution)),
        truncation_(greater(kTruncationCells,
                            static_cast<float>(kSoftness / field.framing().scale / region_.cell))) {
    const bool is_outlined = scene != nullptr && is_cut_out(*scene) && !options.density_threshold;
    const DepthRule rule = is_outlined ? DepthRule::for_cut_out(options) : DepthRule{};
    views_ = render_views(field, scene, region_, options.views, rule.transmittance, progress);
    if (!options.density_threshold) {
      if (scene != nullptr) {
        match_photos(views_, grey_photos(views_, field, *scene), region_, rule.match_margin,
                     progress);
      }
      forget_unconfirmed(views_, region_, 0.6F * truncation_);
    }
    surface_ = extract_surface(sample_field(options));
    if (subject_) subject_->drop_others(surface_, region_);
    if (surface_.faces.empty()) {
      fail("the model has no surface to export; train it longer, or {}",
           options.density_threshold ? "lower the density threshold" : "widen the crop box");
    }
    drop_fragments(surface_, options.min_fragment);
    if (is_outlined && options.min_fragment > 0) drop_seldom_framed(surface_, pinholes());
    denoise(surface_, kDenoisingRounds * options.smoothing);
  }

  void limit_faces(const MeshOptions& options) {
    if (options.max_faces <= 0 || std::ssize(surface_.faces) <= options.max_faces) return;
    const Stage stage(progress_, "simplifying");
    if (options.texture_size != 0) detail_.emplace(surface_);
    detail_vertices_ = simplify(surface_, options.max_faces, stage);
    if (surface_.faces.empty() || (options.surface.watertight && !is_closed(surface_))) {
      fail("{} faces are too few for this model; allow more", options.max_faces);
    }
  }

  /// It comes after the face budget, whose collapses pinch crumbs off thin parts.
  void tidy_subject(const SurfaceOptions& options) {
    if (!subject_) return;
    std::vector<std::uint32_t> sources =
        drop_strays(surface_, options.min_fragment, options.watertight);
    if (!detail_) return;
    for (std::uint32_t& source : sources) source = detail_vertices_[source];
    detail_vertices_ = std::move(sources);
  }

  Mesh with_vertex_colors() {
    Mesh mesh = painted(vertex_points());
    mesh.faces = std::move(surface_.faces);
    return mesh;
  }

  Mesh with_texture(int size) {
    Atlas atlas = unwrap(surface_, size, Stage(progress_, "unwrapping"));
    const std::vector<Vec3> positions = atlas.copies_of(surface_.positions);
    const std::vector<Vec3> normals = atlas.copies_of(vertex_normals(surface_));
    const TexelMap texels(atlas);
    const std::vector<SurfacePoint> points = texels.surface_points(atlas.faces, positions, normals);

    Mesh mesh;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      add_vertex({positions[i], normals[i]}, mesh);
      mesh.uvs.push_back(atlas.places[i] * (1.0F / size));
    }
    if (detail_) {
      const Stage stage(progress_, "baking normals");
      const std::vector<Vec3> tangents = vertex_tangents(atlas, positions, normals);
      mesh.normal_map = bake_normal_map(*detail_, atlas.copies_of(detail_vertices_), atlas, texels,
                                        points, tangents);
      for (const Vec3 tangent : tangents)
        mesh.tangents.push_back(region_.axes.as<float>() * tangent);
      detail_.reset();
    }
    mesh.faces = std::move(atlas.faces);
    mesh.texture = {size, texels.spread(paint(points, 1 / atlas.texels_per_unit))};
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
  static constexpr int kDenoisingRounds = 16;  ///< For each pass of smoothing.
  static constexpr float kTruncationCells = 2.5F;
  /// Views differ by about this much on where a model's surface is, in its units.
  static constexpr double kSoftness = 0.005;

  std::vector<Pinhole> pinholes() const {
    std::vector<Pinhole> pinholes(views_.size());
    std::ranges::transform(views_, pinholes.begin(), &RenderedView::pinhole);
    return pinholes;
  }

  SparseField sampled_density(float log_threshold) const {
    const Densities densities = [&](std::span<const Vec3d> at) { return field_.densities(at); };
    return sample_density(densities, occupied_balls(field_, region_), region_, log_threshold,
                          backend_of(field_), progress_);
  }

  SparseField sample_field(const SurfaceOptions& options) const {
    const BackendChoice backend = backend_of(field_);
    SparseField distances = options.density_threshold
                                ? sampled_density(*options.density_threshold)
                                : fuse(views_, region_, truncation_, backend, progress_);
    const Stage stage(progress_, "extracting the surface");
    if (options.watertight) {
      const auto fused = [&](Vec3i corner) {
        return fused_block(views_, region_, truncation_, corner);
      };
      distances = closed(distances, region_, fused, backend);
    }
    smooth(distances, options.smoothing);
    return distances;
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
    const double area = surface_area(surface_);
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
  std::optional<Subject> subject_;
  Region region_;
  float truncation_;  ///< In cells.
  std::vector<RenderedView> views_;
  Surface surface_;
  std::optional<DetailedSurface> detail_;       ///< If it was simplified, and gets a texture.
  std::vector<std::uint32_t> detail_vertices_;  ///< For each vertex, the one that it was there.
};

void check_surface_options(const SurfaceOptions& options) {
  check_within("the resolution", options.resolution, kMinResolution, kMaxMeshResolution);
  check_within("the number of views", options.views, 1, kMaxViews);
  check_within("smoothing", options.smoothing, 0, kMaxSmoothing);
  check_within("the least fragment", options.min_fragment, 0, 1);
  check_within("the density threshold", options.density_threshold.value_or(0),
               -kMaxDensityThreshold, kMaxDensityThreshold);
  if (options.watertight && options.density_threshold) {
    fail("cannot export: only fused depth can be made watertight; leave out the density threshold");
  }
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
  mesher.limit_faces(options);
  mesher.tidy_subject(options.surface);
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
