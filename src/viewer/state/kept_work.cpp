#include "viewer/state/kept_work.h"

#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "video/path_formats.h"
#include "viewer/state/lengths.h"

namespace hashlight::viewer {
namespace {

using Json = nlohmann::json;

/// `settings` are `Controls` or `StartingControls`. Each is kept as a number within a range.
template <typename Settings, typename Visit>
void for_each_kept_setting(Settings& settings, Visit visit) {
  constexpr hashlight::Range kShare{0, 1}, kSide{1, kMaxPictureSide}, kCount{0, 2e9};
  constexpr hashlight::Range kSamples{1, 1e6};
  visit("exposure", settings.render.exposure, {-100, 100});
  visit("tone_curve", settings.render.tone_curve, {0, 3});
  visit("sky", settings.render.sky, kShare);
  visit("background_red", settings.background.x, kShare);
  visit("background_green", settings.background.y, kShare);
  visit("background_blue", settings.background.z, kShare);
  visit("with_optimizer", settings.with_optimizer, kShare);
  visit("picture_width", settings.picture.width, kSide);
  visit("picture_height", settings.picture.height, kSide);
  visit("picture_samples", settings.picture.samples_per_pixel, kSamples);
  visit("picture_transparent", settings.picture.transparent, kShare);
  visit("video_width", settings.video.width, kSide);
  visit("video_height", settings.video.height, kSide);
  visit("video_fps", settings.video.frames_per_second, kFrameRates);
  visit("video_samples", settings.video.render.samples_per_pixel, kSamples);
  visit("video_shutter", settings.video.shutter, kShare);
  visit("video_steadied", settings.video.smooth_camera, kShare);
  visit("video_transparent", settings.video.transparent, kShare);
  visit("video_crf", settings.video.crf, {0, 51});
  visit("max_splats", settings.splats.max_splats, kCount);
  visit("splat_frame", settings.splats.frame, kShare);
  auto& geometry = settings.geometry;
  visit("geometry_kind", geometry.kind, {0, 2});
  visit("resolution", geometry.mesh.surface.resolution, {kMinResolution, kMaxMeshResolution});
  visit("density_threshold", geometry.mesh.surface.density_threshold,
        {-kMaxDensityThreshold, kMaxDensityThreshold});
  visit("mesh_views", geometry.mesh.surface.views, {1, kMaxViews});
  visit("smoothing", geometry.mesh.surface.smoothing, {0, kMaxSmoothing});
  visit("min_fragment", geometry.mesh.surface.min_fragment, kShare);
  visit("isolate", geometry.mesh.surface.isolate, kShare);
  visit("watertight", geometry.mesh.surface.watertight, kShare);
  visit("max_faces", geometry.mesh.max_faces, kCount);
  visit("texture_size", geometry.mesh.texture_size, {0, kMaxTextureSize});
  visit("max_points", geometry.max_points, kCount);
  visit("volume_resolution", geometry.volume_resolution, {kMinResolution, kMaxVolumeResolution});
}

template <typename Settings>
Json write_settings(const Settings& settings) {
  Json json;
  for_each_kept_setting(
      settings, [&]<typename T>(const char* key, const T& value, hashlight::Range /*range*/) {
        if constexpr (std::is_same_v<T, std::optional<float>>) {
          json[key] = value ? Json(*value) : Json();
        } else {
          json[key] = static_cast<double>(value);
        }
      });
  return json;
}

void restore_settings(Controls& controls, const JsonNode& kept, const StartingControls& flags) {
  const Json flagged = write_settings(flags), defaults = write_settings(StartingControls{});
  for_each_kept_setting(
      controls, [&]<typename T>(const char* key, T& value, hashlight::Range range) {
        if (flagged[key] != defaults[key] || !kept.json().contains(key)) return;
        if constexpr (std::is_same_v<T, std::optional<float>>) {
          value = kept[key] ? std::optional(read_float(kept[key], range)) : std::nullopt;
        } else if constexpr (std::is_floating_point_v<T>) {
          value = static_cast<T>(kept[key].number(range));
        } else {
          value = static_cast<T>(std::lround(kept[key].number(range)));
        }
      });
}

// Cameras and points are kept in the model's own frame, which levelling and scaling leave alone.
Json write_view(const Keyframe& camera, const Framing& framing) {
  return write_instant_ngp_path({.keys = {camera}}, framing);
}

Keyframe read_view(const JsonNode& node, const Framing& framing) {
  return read_instant_ngp_path(node, framing).keys.front();
}

void restore_lists(Controls& controls, const JsonNode& root, const Framing& framing) {
  std::vector<NamedView> views;
  for (std::size_t i = 0; i < root["views"].size(); ++i) {
    const JsonNode view = root["views"].at(i);
    views.push_back({view["name"].text(), read_view(view, framing)});
  }
  controls.views = Undoable(std::move(views));

  std::vector<Measurement> measurements;
  for (std::size_t i = 0; i < root["measurements"].size(); ++i) {
    const auto end = [&](int index) {
      return framing.to_dataset(read_vector(root["measurements"].at(i).at(index)));
    };
    measurements.push_back({end(0), end(1)});
  }
  controls.world.measurements = Undoable(std::move(measurements));
}

}  // namespace

std::string write_kept_work(const Controls& controls) {
  const Framing& framing = controls.work.model().framing;
  Json json{{"camera", write_view(controls.navigation.keyframe(), framing)},
            {"settings", write_settings(controls)},
            {"unit", controls.world.unit}};
  if (controls.path.count() > 0)
    json["camera_path"] = write_instant_ngp_path(controls.path.get(), framing);
  for (const NamedView& view : *controls.views) {
    json["views"].emplace_back(write_view(view.camera, framing))["name"] = view.name;
  }
  for (const Measurement& one : *controls.world.measurements) {
    json["measurements"].push_back(
        {write_vector(framing.to_model(one.from)), write_vector(framing.to_model(one.to))});
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void restore_kept_work(Controls& controls, const StartingControls& flags) {
  const ModelSummary& model = controls.work.model();
  if (model.kept_work.empty()) return;
  const Json json = Json::parse(model.kept_work);
  with_source(model.name + ": the kept views and settings are damaged", [&] {
    const JsonNode root(json);
    restore_lists(controls, root, model.framing);
    if (root["camera_path"]) {
      controls.path.path = Undoable(read_instant_ngp_path(root["camera_path"], model.framing));
    }
    controls.world.unit = read_int(root["unit"], {0, std::ssize(length_units()) - 1.0});
    restore_settings(controls, root["settings"], flags);
    controls.navigation.go_to(read_view(root["camera"], model.framing));
  });
}

}  // namespace hashlight::viewer
