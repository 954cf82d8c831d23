// glTF, GLB, OBJ with its MTL, and Radiance's HDR. What opens is also path-traced.
#include <cstring>

#include "fuzz/target.h"
#include "hashlight/mesh_model.h"
#include "support/encode.h"
#include "support/mesh_files.h"

namespace hashlight::fuzz {
namespace {

class MeshesTarget : public Target {
 public:
  MeshesTarget() { dir.write("a b.png", testing::plain_png(3, 2)); }

  std::vector<std::string> seeds() const override {
    save_mesh(dir / "own.glb", {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                .normals = std::vector<Vec3>(3, {0, 0, 1}),
                                .uvs = {{0, 0}, {1, 0}, {0, 1}},
                                .faces = {{0, 1, 2}},
                                .texture = {1, {{9, 99, 199}}}});
    return {testing::kSquareGltf, content_of(dir / "own.glb"),
            testing::kArrowObj + kNextPart + testing::kArrowMtl, testing::kTinyHdr};
  }

  bool run(std::string_view input) const override {
    if (input.starts_with("#?")) {
      return accepts([&] {
        MeshModel model({}, BackendChoice::kCpu);
        model.set_environment(load_environment(dir.write("input.hdr", input)));
        model.show_environment(true);
        draw(model);
      });
    }
    const bool is_gltf = input.starts_with('{') || input.starts_with("glTF");
    if (is_gltf ? gltf_may_leave_folder(input) : words_may_leave_folder(input)) return false;
    dir.write("arrow.mtl", parts_of(input)[1]);
    const auto file =
        is_gltf ? dir.write("input.glb", input) : dir.write("input.obj", parts_of(input)[0]);
    return accepts([&] {
      MeshModel model(load_mesh_file(file), BackendChoice::kCpu);
      draw(model);
    });
  }

 private:
  static void draw(MeshModel& model) {
    require(is_finite(model.home_view().pose), "the home view is finite");
    const Camera camera{{8, 6, 10, 10, 4, 3}, model.home_view().pose};
    for (const auto& [rgb, alpha] : model.render(camera).pixels) {
      require(std::isfinite(rgb.x + rgb.y + rgb.z + alpha), "pictures are finite");
    }
  }

  static bool words_may_leave_folder(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] <= ' ' && may_leave_folder(text.substr(i + 1, 1))) return true;
    }
    return may_leave_folder(text);
  }

  /// A URI may also hide a dot or a separator behind a percent sign.
  bool gltf_may_leave_folder(std::string_view input) const {
    std::uint32_t size = 0;
    if (input.starts_with("glTF") && input.size() >= 20) {
      std::memcpy(&size, &input[12], sizeof size);
      input = input.substr(20, size);
    }
    for (std::size_t at = 0; (at = input.find('%', at)) != input.npos; ++at) {
      if (input.substr(at, 3) != "%20") return true;
    }
    return input.find("\\u") != input.npos || input.find('\0') != input.npos ||
           json_may_leave_folder(dir.write("input.json", input));
  }
};

}  // namespace

std::unique_ptr<Target> meshes_target() { return std::make_unique<MeshesTarget>(); }

}  // namespace hashlight::fuzz
