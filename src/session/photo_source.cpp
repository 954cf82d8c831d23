#include "session/photo_source.h"

#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "session/notes.h"

namespace hashlight {
namespace {

constexpr std::string_view kPhotosNote = "photos";

/// Without links, dots or a last slash.
std::filesystem::path plain_path(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto plain =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  return plain.has_filename() ? plain : plain.parent_path();
}

SceneOptions noted_options(const JsonNode& note) {
  return {.downscale = read_int(note["downscale"], {1, 65535}),
          .holdout = read_int(note["holdout"], {0, 1e9}),
          .masks = static_cast<MaskMeaning>(note["masks"].integer({0, 2})),
          .poses = {note["transpose"].boolean(), note["invert"].boolean(),
                    note["opencv_axes"].boolean()},
          .depth_scale = note["depth_scale"].number(kScales)};
}

}  // namespace

void note_photo_source(Workspace& workspace, const Scene& scene, const SceneOptions& options) {
  write_note(workspace, kPhotosNote,
             {{"path", plain_path(scene.source).string()},
              {"downscale", options.downscale},
              {"holdout", options.holdout},
              {"masks", options.masks},
              {"transpose", options.poses.transpose},
              {"invert", options.poses.invert},
              {"opencv_axes", options.poses.opencv_axes},
              {"depth_scale", options.depth_scale}});
}

void note_way_to_photos(Workspace& workspace, const std::filesystem::path& snapshot) {
  nlohmann::json note = read_note(workspace, kPhotosNote);
  if (!note.is_object() || !note["path"].is_string()) return;
  const std::filesystem::path scene = note["path"].get<std::string>();
  std::error_code missing;
  if (!std::filesystem::exists(scene, missing)) return;  // The old way may still lead there.
  note["way"] = scene.lexically_relative(plain_path(snapshot).parent_path()).string();
  write_note(workspace, kPhotosNote, std::move(note));
}

void forget_photo_source(Workspace& workspace) { write_note(workspace, kPhotosNote, nullptr); }

std::optional<PhotoSource> find_photo_source(const Workspace& workspace,
                                             const std::filesystem::path& snapshot) {
  const nlohmann::json json = read_note(workspace, kPhotosNote);
  try {
    const JsonNode note(json);
    PhotoSource source{note["path"].text(), noted_options(note)};
    std::error_code missing;
    if (note["way"]) {
      const auto moved = plain_path(plain_path(snapshot).parent_path() / note["way"].text());
      // A way such as ".." leads to some folder from anywhere.
      if (moved.filename() == source.scene.filename() ? std::filesystem::exists(moved, missing)
                                                      : describes_cameras(moved)) {
        source.scene = moved;
      }
    }
    source.is_there = std::filesystem::exists(source.scene, missing);
    return source;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace hashlight
