#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "core/fail.h"
#include "core/file.h"
#include "core/json.h"
#include "core/names.h"
#include "hashlight/files.h"
#include "hashlight/mesh_scene.h"
#include "hashlight/splat_model.h"
#include "image/codec/codec.h"
#include "nerf/model/config_file.h"
#include "nerf/snapshot/snapshot.h"
#include "reconstruct/footage.h"
#include "scene/archive.h"
#include "scene/import/importers.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadBytes = 8;

bool is_zlib(Bytes head) {
  return head.size() >= 2 && head[0] == 0x78 && (head[0] * 256 + head[1]) % 31 == 0;
}

/// A map whose first key is a short string. The map's tag alone would match PNG too.
bool is_message_pack_map(Bytes head) {
  const auto is_key = [&](std::size_t at) { return at < head.size() && (head[at] & 0xe0) == 0xa0; };
  if (has_text_at(head, 0, "\xde")) return is_key(3);
  if (has_text_at(head, 0, "\xdf")) return is_key(5);
  return is_key(1) && (head[0] & 0xf0) == 0x80;
}

bool is_snapshot(Bytes head) {
  return has_text_at(head, 0, "HLIGHT") || has_text_at(head, 0, "\x1f\x8b") || is_zlib(head) ||
         is_message_pack_map(head);
}

FileKind json_kind(const fs::path& file, const JsonOutline& json) {
  if (!json.problem.empty()) throw Error(json.problem);
  const auto has_any = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return json.has(key); });
  };
  if (has_any({"path", "camera_path", "keyframes"})) return FileKind::kCameraPath;
  if (has_any({"parent", "encoding", "network", "dir_encoding", "rgb_network", "loss", "optimizer",
               "marching", "training"})) {
    return FileKind::kNetworkConfig;
  }
  fail("{}: is neither a camera file nor a network config; a camera file lists \"frames\"",
       file.string());
}

std::string scene_name(const fs::path& source) {
  std::error_code ignored;
  const fs::path path = fs::weakly_canonical(fs::absolute(source), ignored);
  if (fs::is_directory(path, ignored)) return path.filename().string();
  const std::string stem = path.stem().string();
  return stem.starts_with("transforms") ? path.parent_path().filename().string() : stem;
}

}  // namespace

FileKind file_kind(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return FileKind::kScene;
  const std::vector<std::uint8_t> head = read_file(path, kHeadBytes);
  if (head.empty()) fail("{}: is empty; copy or export it again", path.string());
  if (holds_splats(path) || is_mesh_file(path)) return FileKind::kSnapshot;
  if (extension_of(path) == ".hdr") {
    fail("{}: is an environment map; give it to --environment, beside a mesh", path.string());
  }
  const CameraSearch cameras(path);
  if (cameras.found_any() || !describe_unread_cameras(path).empty()) return FileKind::kScene;
  if (is_archive(path)) return FileKind::kScene;
  if (is_snapshot(head)) return FileKind::kSnapshot;
  if (const JsonOutline& json = cameras.opened().outline(); json.is_object)
    return json_kind(path, json);
  const bool is_photo = is_png(head) || is_jpeg(head) || is_exr(head);
  if (!is_photo && is_video(path)) return FileKind::kScene;
  if (extension_of(path) == ".json") read_json(path);  // Its error says which line is wrong.
  fail(
      "{}: is not a scene, a snapshot, a network config or a camera path, or it is damaged; open a "
      "folder of photos, a whole video, or a .hlight, .ingp or .msgpack file",
      path.string());
}

void Inputs::add(const fs::path& path) {
  const auto take = [&](auto& place, std::string_view kind) {
    if (!place.empty()) {
      fail("{}: is a second {} after {}; open one at a time", path.string(), kind,
           fs::path(place).string());
    }
    place = path.string();
  };
  switch (file_kind(path)) {
    case FileKind::kScene:
      return take(scene, "scene");
    case FileKind::kSnapshot:
      return take(snapshot, "model");
    case FileKind::kNetworkConfig:
      return take(network, "network config");
    case FileKind::kCameraPath:
      return take(camera_path, "camera path");
  }
}

std::string loader_notes(const Scene& scene) {
  std::string lines;
  for (const auto& [image, reason] : scene.skipped)
    lines += fmt::format("skipped {}: {}\n", image, reason);
  for (const std::string& note : scene.notes) lines += fmt::format("note: {}\n", note);
  for (const std::string& warning : scene.warnings) lines += fmt::format("warning: {}\n", warning);
  return lines;
}

std::string model_name(const TestbedSetup& setup) {
  const std::string name =
      setup.snapshot.empty() ? scene_name(setup.scene->source) : setup.snapshot.stem().string();
  return name.empty() ? "model" : name;
}

fs::path unused_path(const std::string& name, const std::string& extension) {
  fs::path file = name + extension;
  std::error_code ignored;
  for (int number = 2; fs::exists(fs::symlink_status(file, ignored)); ++number) {
    file = fmt::format("{}-{}{}", name, number, extension);
  }
  return file;
}

void check_snapshot_writable(const fs::path& file) { check_writable(file); }

void check_snapshot_format(const fs::path& file, const Testbed& testbed) {
  check_snapshot_form(file, config_from_json(nlohmann::json::parse(testbed.config()), "config"));
}

}  // namespace hashlight
