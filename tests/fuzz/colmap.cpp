// COLMAP's models. The parts: cameras, images, points, and a JPEG file for the EXIF reader. The
// model is binary if its cameras hold a zero byte.
#include "fuzz/target.h"
#include "image/codec/codec.h"
#include "scene/import/colmap_model.h"
#include "scene/scene_fixture.h"

namespace hashlight::fuzz {
namespace {

using testing::packed;

/// A lens's parameters for photos of 8×6 pixels.
std::vector<double> plausible_parameters(const ColmapLens& lens) {
  std::vector<double> values{10, 4, 3};
  if (lens.parameters.starts_with("f fy")) values.insert(values.begin(), 10);
  values.resize(lens.parameter_count(), 0.01);
  return values;
}

std::string text_model(const ColmapLens& lens) {
  std::string model = fmt::format("# Cameras\r\n7 {} 8 6", lens.name);
  for (const double value : plausible_parameters(lens)) model += fmt::format(" {}", value);
  model += kNextPart + "1 1 0 0 0 0 0 4 7 0.png\n1.5 2 -1\n2 0.8 0 0.6 0 0 0 4 7 sub/1.png\n\n";
  model += kNextPart;
  for (int i = 0; i < 17; ++i) model += fmt::format("{0} 0.{0} 0 0.{1} 9 9 9 1\n", i, i % 3);
  return model;
}

std::string binary_model(int lens_id) {
  using Count = std::uint64_t;
  std::string model = packed(Count{1}, 7, lens_id, Count{8}, Count{6});
  for (const double value : plausible_parameters(colmap_lenses()[lens_id])) model += packed(value);
  model += kNextPart + packed(Count{2}, 1, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 7) + "0.png" +
           packed('\0', Count{1}, 3.0, 4.0, Count{9}) +
           packed(2, 0.8, 0.0, 0.6, 0.0, 0.0, 0.0, 4.0, 7) + "sub/1.png" + packed('\0', Count{0});
  model += kNextPart + packed(Count{17});
  for (Count i = 0; i < 17; ++i) {
    model += packed(i, static_cast<double>(i) / 20, 0.0, 0.1, 'r', 'g', 'b', 0.5, Count{1}, 1, 1);
  }
  return model;
}

class ColmapTarget : public Target {
 public:
  ColmapTarget() {
    for (const bool binary : {false, true}) {
      dir.write(workspace(binary) / "images/0.png", testing::plain_png(8, 6));
      dir.write(workspace(binary) / "images/sub/1.png", testing::plain_png(8, 6));
    }
  }

  std::vector<std::string> seeds() const override {
    std::vector<std::string> seeds{binary_model(2), binary_model(6), binary_model(16)};
    for (const ColmapLens& lens : colmap_lenses()) seeds.push_back(text_model(lens));
    const std::string jpeg = testing::encode_jpeg(1, {1, 2, 3}, {.exif_orientation = 6});
    seeds.push_back(kNextPart + kNextPart + kNextPart + jpeg);
    return seeds;
  }

  bool run(std::string_view input) const override {
    const auto [cameras, images, points, jpeg] = parts_of(input);
    const int orientation = exif_orientation(std::vector<std::uint8_t>(jpeg.begin(), jpeg.end()));
    require(orientation >= 1 && orientation <= 8, "an EXIF orientation is from 1 to 8");
    if (cameras.empty()) return orientation > 1;

    const bool binary = cameras.find('\0') != cameras.npos;
    const std::filesystem::path model = workspace(binary) / "sparse/0";
    dir.write(model / (binary ? "cameras.bin" : "cameras.txt"), cameras);
    dir.write(model / (binary ? "images.bin" : "images.txt"), images);
    dir.write(model / (binary ? "points3D.bin" : "points3D.txt"), points);
    std::vector<ColmapImage> listed;
    return accepts([&] { listed = read_colmap_images(dir / model); }) &&
           std::ranges::none_of(listed, may_leave_folder, &ColmapImage::name) &&
           accepts_scene(dir / workspace(binary), input);
  }

 private:
  /// The importer looks for photos up to three folders above a model.
  static std::filesystem::path workspace(bool binary) {
    return binary ? "above/binary" : "above/text";
  }
};

}  // namespace

std::unique_ptr<Target> colmap_target() { return std::make_unique<ColmapTarget>(); }

}  // namespace hashlight::fuzz
