// Textures under optimisation. Free texels could explain any shadow as paint, and would each see
// too few highlights to tell their roughness. So each step sorts them into groups, by the cells of
// a random grid over place and colour, as in a bilateral grid (Chen, Paris and Durand, 2007). A
// group's texels share their gradients, and are drawn towards their mean. Over many grids, texels
// are tied the more, the nearer and the more alike they are.
#pragma once

#include "asset/model/light.h"

namespace hashlight::fitting {

/// Colours are fitted as the logarithm of their sum with this.
inline constexpr float kAlbedoFloor = 0.03F;

/// The values of one texel that a face shows.
struct MaterialPoint {
  Vec3 place;  ///< In a unit cube around the mesh.
  std::uint32_t texel = 0;
  Vec3 color;
  float color_moment = 0;  ///< The running mean of its gradient's square.
  Vec3 finish;             ///< Roughness in green, and metalness in blue.
  float tilt_moment = 0;
  Vec3 baked_normal;  ///< In tangent space.
  Vec3 tilt;          ///< What the fit adds to that.
};

/// The sums over the texels of a group that the batch has shown.
struct MaterialGroup {
  Texel color, finish;  ///< Times the pixels that showed them.
  Texel of_color, of_finish;
  Texel magnitudes;  ///< Of the gradients of colour, roughness and metalness.
};

struct Grouping {
  std::uint32_t seed = 0;
  Mat3 to_cells;
  Vec3 shift, color_shift;
  float brightness_cells = 0, hue_cells = 0;  ///< For each unit of the logarithm.
  std::uint32_t parts = 1;                    ///< Large groups are split at random into these.

  /// It is never 0.
  HL_HOST_DEVICE std::uint32_t name_of(const MaterialPoint& point) const {
    const auto [r, g, b] = point.color;
    const Vec3 shade{mean(point.color) * brightness_cells, (r - b) * hue_cells,
                     (g - (r + b) / 2) * hue_cells};
    const std::uint32_t part = Random(seed, point.texel).below(parts);
    return hashed(hashed(seed + part, to_cells * point.place + shift), shade + color_shift) | 1;
  }

 private:
  HL_HOST_DEVICE static std::uint32_t hashed(std::uint32_t hash, Vec3 at) {
    const Vec3i cell = each(at, [](float v) { return std::floor(v); }).as<int>();
    return scramble(scramble(scramble(scramble(hash) + cell.x) + cell.y) + cell.z);
  }
};

struct MaterialView {
  /// The maps, in the order of their texels.
  enum MapName : std::uint8_t { kBaseColor, kFinish, kNormal, kBaked };

  MaterialPoint* points = nullptr;
  std::uint32_t map_size = 0;  ///< In texels.
  Texel *texels = nullptr, *gradients = nullptr;

  /// A hash table. A group whose slot is taken sits the step out.
  std::uint32_t slots = 0;
  std::uint32_t* owners = nullptr;
  MaterialGroup* groups = nullptr;

  HL_HOST_DEVICE Vec3& value(MapName map, const MaterialPoint& point) const {
    return texels[map * map_size + point.texel].rgb;
  }
  HL_HOST_DEVICE Vec3& gradient(MapName map, const MaterialPoint& point) const {
    return gradients[map * map_size + point.texel].rgb;
  }
  HL_HOST_DEVICE Vec3 of_color(const MaterialPoint& point) const {
    return gradient(kBaseColor, point) * (value(kBaseColor, point) + kAlbedoFloor);
  }
  HL_HOST_DEVICE std::uint32_t slot_of(std::uint32_t name) const { return (name >> 1) % slots; }

  HL_HOST_DEVICE void write_texels(const MaterialPoint& point) const {
    value(kBaseColor, point) =
        each(point.color, [](float v) { return greater(std::exp(v) - kAlbedoFloor, 0.0F); });
    value(kFinish, point) = point.finish;
    value(kNormal, point) = unit(point.baked_normal + point.tilt) / 2 + 0.5F;
  }
};

struct ClearGroup {
  MaterialView view;

  HL_HOST_DEVICE void operator()(std::uint32_t slot) const {
    if (view.owners[slot] != 0) view.groups[slot] = {};
    view.owners[slot] = 0;
  }
};

struct JoinGroup {
  MaterialView view;
  Grouping grouping;

  HL_HOST_DEVICE void operator()(std::uint32_t item) const {
    const MaterialPoint& point = view.points[item];
    const Vec3 of_finish = view.gradient(MaterialView::kFinish, point);
    const float pixels = of_finish.x;
    if (pixels == 0) return;
    const std::uint32_t name = grouping.name_of(point), slot = view.slot_of(name);
    if (!claim(view.owners[slot], name)) return;
    MaterialGroup& group = view.groups[slot];
    const Vec3 of_color = view.of_color(point);
    add_atomically(group.color, point.color * pixels);
    add_atomically(group.finish, point.finish * pixels);
    add_atomically(group.of_color, of_color);
    add_atomically(group.of_finish, of_finish);
    add_atomically(group.magnitudes,
                   {mean(absolute(of_color)), std::abs(of_finish.y), std::abs(of_finish.z)});
  }
};

struct MaterialRates {
  float own_color = 0, tilt = 0;
  Vec3 shared;  ///< Of a group's colour, roughness and metalness.
  /// The weights, against that of a pixel's error, of a colour's distance from its group's, and of
  /// the tilt.
  float color_tie = 0, tilt_tie = 0;
  float finish_tie = 0;    ///< The share of the way to its group's finish that a texel goes.
  float decisiveness = 0;  ///< Pushes metalness to 0 or 1.
  /// Pushes it to 0 where the colour is dark. Such a metal looks like black paint, which is by far
  /// the likelier.
  float dark_to_paint = 0;
  /// Pushes it to 0 where the roughness is above `dullest_metal`. Under soft light, a rough metal
  /// looks like matt paint.
  float rough_to_paint = 0, dullest_metal = 1;
  float any_to_paint = 0;  ///< Pushes it to 0 everywhere.
};

struct StepMaterial {
  MaterialView view;
  Grouping grouping;
  MaterialRates rates;

  HL_HOST_DEVICE void operator()(std::uint32_t item) const {
    constexpr float kLeastRoughness = 0.08F, kDarkestMetal = 0.25F;
    MaterialPoint point = view.points[item];
    const float pixels = view.gradient(MaterialView::kFinish, point).x;
    Vec3 of_color = view.of_color(point);
    const std::uint32_t name = grouping.name_of(point), slot = view.slot_of(name);
    if (view.owners[slot] == name) {
      const MaterialGroup group = view.groups[slot];
      of_color +=
          (point.color - group.color.rgb / group.of_finish.rgb.x) * (rates.color_tie * pixels);
      follow(group, point);
    }
    if (pixels > 0) {
      point.color += normalized(of_color, point.color_moment) * -rates.own_color;
      const Vec3 of_tilt =
          view.gradient(MaterialView::kNormal, point) + point.tilt * (rates.tilt_tie * pixels);
      point.tilt += normalized(of_tilt, point.tilt_moment) * -rates.tilt;
      view.gradient(MaterialView::kBaseColor, point) = {};
      view.gradient(MaterialView::kFinish, point) = {};
      view.gradient(MaterialView::kNormal, point) = {};
    }
    point.color = each(point.color, [](float v) {
      return clamp(v, std::log(kAlbedoFloor), std::log(1 + kAlbedoFloor));
    });

    const float darkness = clamp(std::log(kDarkestMetal) - max_component(point.color), 0.0F, 1.0F);
    const float dullness = greater(point.finish.y - rates.dullest_metal, 0.0F);
    const float metalness = point.finish.z + (point.finish.z - 0.5F) * rates.decisiveness -
                            darkness * rates.dark_to_paint - dullness * rates.rough_to_paint -
                            rates.any_to_paint;
    point.finish = {0, clamp(point.finish.y, kLeastRoughness, 1.0F), clamp(metalness, 0.0F, 1.0F)};
    view.points[item] = point;
    view.write_texels(point);
  }

 private:
  /// A group moves as fast as its texels agree on the way.
  HL_HOST_DEVICE void follow(const MaterialGroup& group, MaterialPoint& point) const {
    constexpr float kFewPixels = 10;
    const float pixels = group.of_finish.rgb.x, trust = pixels / (pixels + kFewPixels);
    const Vec3 rate = rates.shared * each(group.magnitudes.rgb,
                                          [&](float sum) { return -trust / (sum + 1e-12F); });
    point.color += group.of_color.rgb * rate.x;
    point.finish += group.of_finish.rgb * Vec3{0, rate.y, rate.z} +
                    (group.finish.rgb / pixels - point.finish) * (rates.finish_tie * trust);
  }

  /// RMSProp (Tieleman and Hinton, 2012).
  HL_HOST_DEVICE static Vec3 normalized(Vec3 gradient, float& moment) {
    const float squared = mean(gradient * gradient);
    moment = moment == 0 ? squared : mix(moment, squared, 0.05F);
    return gradient / (std::sqrt(moment) + 1e-12F);
  }
};

}  // namespace hashlight::fitting
