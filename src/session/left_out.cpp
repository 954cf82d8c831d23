#include "session/left_out.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "session/notes.h"

namespace hashlight {
namespace {

constexpr std::string_view kLeftOutNote = "left_out";

}  // namespace

std::shared_ptr<const Scene> without_photos(std::shared_ptr<const Scene> scene,
                                            const PhotoNames& names) {
  const auto goes = [&](const Frame& frame) {
    return frame.split == Split::kTrain && names.contains(frame.image);
  };
  if (!scene || std::ranges::none_of(scene->frames, goes)) return scene;
  if (std::ranges::count_if(scene->frames, goes) ==
      std::ranges::count(scene->frames, Split::kTrain, &Frame::split)) {
    fail("{}: no photo would be left to train on; leave out fewer", scene->source.string());
  }
  auto rest = std::make_shared<Scene>(*scene);
  for (const Frame& frame : rest->frames) {
    if (goes(frame)) rest->skipped.push_back({frame.image, kLeftOutReason});
  }
  std::erase_if(rest->frames, goes);
  return rest;
}

PhotoNames left_out_of(const Scene& scene) {
  PhotoNames names;
  for (const SkippedFrame& frame : scene.skipped) {
    if (frame.reason == kLeftOutReason) names.insert(frame.image);
  }
  return names;
}

void note_left_out(Workspace& workspace, const Scene& scene) {
  const PhotoNames names = left_out_of(scene);
  write_note(workspace, kLeftOutNote, names.empty() ? nlohmann::json() : nlohmann::json(names));
}

PhotoNames noted_left_out(const Workspace& workspace) {
  PhotoNames names;
  for (const nlohmann::json& name : read_note(workspace, kLeftOutNote)) {
    if (name.is_string()) names.insert(name.get<std::string>());
  }
  return names;
}

}  // namespace hashlight
