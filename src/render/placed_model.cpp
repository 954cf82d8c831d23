#include "render/placed_model.h"

#include "camera/world_frame.h"
#include "hashlight/field.h"

namespace hashlight {
namespace {

template <typename Interface>
class Placed : public Interface {
 public:
  Placed(Interface& model, const WorldFrame& frame)
      : model_(model),
        to_world_(frame.from_dataset),
        to_dataset_(inverse(to_world_)),
        framing_(in_world(model.framing(), frame)),
        home_view_(moved(model.home_view(), to_world_)) {}

  const DeviceInfo& device() const override { return model_.device(); }
  const Framing& framing() const override { return framing_; }
  const Camera& home_view() const override { return home_view_; }
  CropBox bounds() const override { return moved(model_.bounds(), to_world_); }
  Camera refined(const Camera& camera) const override {
    return moved(model_.refined(camera), to_world_);
  }
  const TrainingRecord& training_record() const override { return model_.training_record(); }
  float least_transmittance() const override { return model_.least_transmittance(); }

  Picture render(const Camera& camera, const RenderOptions& options) override {
    return model_.render(moved(camera, to_dataset_), in_dataset(options));
  }
  SurfaceMap render_surface(const Camera& camera, const RenderOptions& options) override {
    SurfaceMap map = model_.render_surface(moved(camera, to_dataset_), in_dataset(options));
    const Mat3 turn = to_world_.rotation.as<float>();
    for (std::size_t i = 0; i < map.depths.size(); ++i) {
      if (map.depths[i] == 0) continue;
      map.depths[i] *= static_cast<float>(to_world_.scale);
      map.points[i] = to_world_(map.points[i]);
      map.normals[i] = turn * map.normals[i];
    }
    return map;
  }
  DepthMap render_depth(const Camera& camera) override {
    return in_world_units(model_.render_depth(moved(camera, to_dataset_)));
  }
  std::unique_ptr<SharedTexture> share_texture(unsigned texture_name) override {
    return model_.share_texture(texture_name);
  }
  void render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) override {
    model_.render(moved(camera, to_dataset_), in_dataset(options), texture);
  }
  FrameStats time_frame(const Camera& camera, const RenderOptions& options) override {
    return model_.time_frame(moved(camera, to_dataset_), in_dataset(options));
  }

  const std::optional<CropBox>& crop() const override {
    crop_ = model_.crop();
    if (crop_) crop_ = moved(*crop_, to_world_);
    return crop_;
  }
  void set_crop(const std::optional<CropBox>& crop) override {
    model_.set_crop(crop ? std::optional(moved(*crop, to_dataset_)) : std::nullopt);
  }

 protected:
  DepthMap in_world_units(DepthMap map) const {
    for (float& depth : map.depths) depth *= static_cast<float>(to_world_.scale);
    return map;
  }

  Interface& model_;
  Similarity to_world_, to_dataset_;

 private:
  RenderOptions in_dataset(RenderOptions options) const {
    options.aperture *= static_cast<float>(to_dataset_.scale);
    options.focus_distance *= static_cast<float>(to_dataset_.scale);
    return options;
  }

  Framing framing_;
  Camera home_view_;
  mutable std::optional<CropBox> crop_;  ///< What `crop` last returned.
};

class PlacedField final : public Placed<Field> {
 public:
  using Placed::Placed;

  std::vector<float> densities(std::span<const Vec3d> points) override {
    return model_.densities(points_in_dataset(points));
  }
  std::vector<Vec3> colors(std::span<const Vec3d> points,
                           std::span<const Vec3> directions) override {
    const Mat3 turn = to_dataset_.rotation.as<float>();
    std::vector<Vec3> turned(directions.begin(), directions.end());
    for (Vec3& direction : turned) direction = turn * direction;
    return model_.colors(points_in_dataset(points), turned);
  }
  OccupiedCells occupied_cells() override { return model_.occupied_cells(); }
  DepthMap render_depth_to(float transmittance, const Camera& camera) override {
    return in_world_units(model_.render_depth_to(transmittance, moved(camera, to_dataset_)));
  }

 private:
  std::vector<Vec3d> points_in_dataset(std::span<const Vec3d> points) const {
    std::vector<Vec3d> result(points.begin(), points.end());
    for (Vec3d& point : result) point = to_dataset_(point);
    return result;
  }
};

}  // namespace

std::unique_ptr<Renderable> placed_model(Renderable& model, const WorldFrame& frame) {
  if (auto* const field = dynamic_cast<Field*>(&model)) {
    return std::make_unique<PlacedField>(*field, frame);
  }
  return std::make_unique<Placed<Renderable>>(model, frame);
}

}  // namespace hashlight
