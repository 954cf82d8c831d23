// NumPy's arrays, read as a depth map and as LLFF's poses.
#include "fuzz/target.h"
#include "image/photo.h"
#include "scene/depth.h"
#include "scene/scene_fixture.h"

namespace hashlight::fuzz {
namespace {

/// Two cameras side by side.
template <typename Number>
std::string llff_rows() {
  std::string rows;
  for (const int x : {0, 1}) {
    for (const int value : {0, 1, 0, x, 6, -1, 0, 0, 0, 8, 0, 0, 1, 0, 10, 2, 9}) {
      rows += testing::packed(static_cast<Number>(value));
    }
  }
  return rows;
}

class NpyTarget : public Target {
 public:
  NpyTarget() {
    for (const char* photo : {"images/0.png", "images/1.png", "images_2/0.png"}) {
      dir.write(photo, testing::plain_png(8, 6));
    }
  }

  std::vector<std::string> seeds() const override {
    using testing::npy_file;
    return {npy_file("(2, 17)", llff_rows<double>()),
            npy_file("(2L, 17L)", llff_rows<float>(), "<f4"),
            npy_file("(2, 17)", llff_rows<std::int16_t>(), "<i2"),
            npy_file("(3, 4, 1)", std::string(24, '\7'), ">u2", /*by_columns=*/true),
            npy_file("(6, 8)", std::string(48, '\7'), "|u1")};
  }

  bool run(std::string_view input) const override {
    const auto file = dir.write("poses_bounds.npy", input);
    if (!input.starts_with("\x93NUMPY")) return false;  // Other parsers would take it.
    const bool is_depth = accepts([&] {
      const DepthMap map = load_depth(file, std::nullopt, photo_);
      require(std::ssize(map.depths) == std::int64_t{map.width} * map.height, "a map is whole");
      for (const float depth : map.depths) {
        require(depth >= 0 && std::isfinite(depth), "depths are finite and not negative");
      }
    });
    return accepts_scene(dir.path(), input) || is_depth;
  }

 private:
  Photo photo_ = blank_photo(8, 6);
};

}  // namespace

std::unique_ptr<Target> npy_target() { return std::make_unique<NpyTarget>(); }

}  // namespace hashlight::fuzz
