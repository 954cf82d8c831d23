#include "asset/material_model.h"

#include "asset/clusters.h"
#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

constexpr int kPatchGridSide = 10;
constexpr int kPatchCells = kPatchGridSide * kPatchGridSide * kPatchGridSide;
/// Anything smoother would show the coarseness of the light and the flaws of the surface.
constexpr float kLeastRoughness = 0.12F;
constexpr Vec3 kUndecidedFinish{0, 0.45F, 0.35F};

Vec3 sigmoid_of(Vec3 logits) {
  return each(logits, [](float logit) { return 1 / (1 + std::exp(-logit)); });
}

Vec3 logits_of(Vec3 shares) {
  return each(shares, [](float share) {
    const float within = clamp(share, 0.004F, 0.95F);
    return std::log(within / (1 - within));
  });
}

/// From the gradient of a sigmoid's `value` to that of its logit.
Vec3 through_sigmoid(Vec3 gradient, Vec3 value) { return gradient * value * (-value + 1); }

}  // namespace

MaterialModel::MaterialModel(std::span<const Vec3> places, int size)
    : cells_(places.size()),
      base_color_(LinearImage::filled(size, size, {0.3F, 0.3F, 0.3F})),
      finish_(LinearImage::filled(size, size, {})) {
  // Dithering turns the cells' borders into ramps.
  parallel_for(places.size(), 1 << 14, [&](std::size_t i) {
    const Vec3 shaken = places[i] * (kPatchGridSide - 1.001F) + Random(0, i).uniform3();
    const auto [x, y, z] = shaken.as<int>();
    cells_[i] = (x * kPatchGridSide + y) * kPatchGridSide + z;
  });
  regroup(1, 1);
}

void MaterialModel::regroup(int count, float gain) {
  // Some shading is still in the colour, so brightness counts for less than hue.
  constexpr float kIgnoredBrightness = 0.4F;
  std::vector<Vec3> features(cells_.size());
  parallel_for(features.size(), 1 << 14, [&](std::size_t i) {
    const Vec3 logarithms =
        each(base_color_.texels[i].rgb, [](float v) { return std::log(v + 0.03F); });
    features[i] =
        logarithms - kIgnoredBrightness * (logarithms.x + logarithms.y + logarithms.z) / 3;
  });
  const std::vector<std::uint32_t> material_of = k_means(features, count);

  struct Sums {
    Vec3d color;
    double texels = 1e-9;
  };
  std::vector<Sums> sums(count);
  patches_.assign(std::size_t{1} * count * kPatchCells, {});
  for (std::uint32_t i = 0; i < cells_.size(); ++i) {
    Patch& patch = patches_[material_of[i] * kPatchCells + cells_[i]];
    patch.material = material_of[i];
    patch.texels.push_back(i);
    Sums& sum = sums[patch.material];
    sum = {sum.color + base_color_.texels[i].rgb.as<double>(), sum.texels + 1};
  }
  std::erase_if(patches_, [](const Patch& patch) { return patch.texels.empty(); });
  materials_.clear();
  for (const auto& [color, texels] : sums) {
    materials_.push_back({Learned(logits_of((color / texels).as<float>() * gain)),
                          Learned(logits_of(kUndecidedFinish))});
  }
  texel_colors_.assign(cells_.size(), {});
  compose(1);
}

void MaterialModel::step(const LinearImage& of_base_color, const LinearImage& of_finish,
                         Rates rates, float decisiveness) {
  constexpr float kPatchShrink = 0.3F, kTexelShrink = 0.1F;
  struct Gradient {
    Vec3 color, finish;
  };
  std::vector<Gradient> of_patches(patches_.size());
  parallel_for(patches_.size(), 8, [&](std::size_t index) {
    Gradient sum;
    for (const std::uint32_t i : patches_[index].texels) {
      const Vec3 of_color = through_sigmoid(of_base_color.texels[i].rgb, base_color_.texels[i].rgb);
      texel_colors_[i].step(of_color, rates.texels, kTexelShrink);
      sum.color += of_color;
      sum.finish += through_sigmoid(of_finish.texels[i].rgb, finish_.texels[i].rgb);
    }
    patches_[index].logits.color.step(sum.color, rates.patches, kPatchShrink);
    patches_[index].logits.finish.step(sum.finish, rates.patches, kPatchShrink);
    of_patches[index] = sum;
  });

  std::vector<Gradient> of_materials(materials_.size());
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    of_materials[patches_[i].material].color += of_patches[i].color;
    of_materials[patches_[i].material].finish += of_patches[i].finish;
  }
  for (std::size_t i = 0; i < materials_.size(); ++i) {
    materials_[i].color.step(of_materials[i].color, rates.materials);
    materials_[i].finish.step(of_materials[i].finish, rates.materials);
  }
  compose(decisiveness);
}

void MaterialModel::compose(float decisiveness) {
  parallel_for(patches_.size(), 8, [&](std::size_t index) {
    const Patch& patch = patches_[index];
    const Logits& material = materials_[patch.material];
    const Vec3 color = material.color.value() + patch.logits.color.value();
    Vec3 finish = sigmoid_of((material.finish.value() + patch.logits.finish.value()) *
                             Vec3{1, 1, decisiveness});
    finish = {0, greater(finish.y, kLeastRoughness), finish.z};
    for (const std::uint32_t i : patch.texels) {
      base_color_.texels[i].rgb = sigmoid_of(color + texel_colors_[i].value());
      finish_.texels[i].rgb = finish;
    }
  });
}

}  // namespace hashlight
