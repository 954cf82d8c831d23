#include <nlohmann/json.hpp>

#include "core/file.h"
#include "core/json.h"
#include "video/path_formats.h"

namespace hashlight {

CameraPath load_camera_path(const std::filesystem::path& file, const Framing& framing,
                            const Scene* scene) {
  const nlohmann::json json = read_json(file, NonFinite::kRefused);
  return with_source(file.string(), [&] {
    const JsonNode root(json);
    if (root["path"]) return read_instant_ngp_path(root, framing);
    if (!root["camera_path"]) {
      fail(R"(is not a camera path; instant-ngp's has "path", and nerfstudio's "camera_path")");
    }
    if (scene == nullptr) {
      fail("nerfstudio states a path relative to the photos' cameras; open the scene as well");
    }
    return read_nerfstudio_path(root, *scene);
  });
}

void save_camera_path(const std::filesystem::path& file, const CameraPath& path,
                      const Framing& framing) {
  const std::string text = with_source(file.string() + ": cannot save the path", [&] {
    const nlohmann::json json = write_instant_ngp_path(path, framing);
    read_instant_ngp_path(JsonNode(json), framing);  // What would not load must not be saved.
    return json.dump(1) + '\n';
  });
  write_file_atomically(file, text);
}

}  // namespace hashlight
