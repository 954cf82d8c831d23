#include "web/protocol.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numbers>

#include "camera/checks.h"
#include "camera/world_frame.h"
#include "math/rotation.h"
#include "page/view.h"

namespace hashlight::web {
namespace {

using Json = nlohmann::json;

/// The first five are those of every engine.
constexpr std::array<std::string_view, 7> kModeNames{"color",   "depth", "normals",  "positions",
                                                     "opacity", "cost",  "occupancy"};
constexpr std::array kModes{RenderMode::kColor,     RenderMode::kDepth,   RenderMode::kNormals,
                            RenderMode::kPositions, RenderMode::kOpacity, RenderMode::kCost,
                            RenderMode::kOccupancy};
constexpr std::size_t kMostCamerasShown = 2000;

Vec3d read_vector(const JsonNode& list) {
  constexpr Range kRange{-1e12, 1e12};
  return {list.at(0).number(kRange), list.at(1).number(kRange), list.at(2).number(kRange)};
}

Json list_of(Vec3d vector) { return {vector.x, vector.y, vector.z}; }
Json list_of(const Mat3d& axes) { return {list_of(axes.x), list_of(axes.y), list_of(axes.z)}; }

Json list_of(const std::vector<live::CurvePoint>& curve) {
  Json points = Json::array();
  for (const auto& [step, value] : curve) points.push_back(Json::array({step, value}));
  return points;
}

Json object_of(const live::TaskProgress& task) {
  return {{"name", task.name}, {"stage", task.stage}, {"share", task.share}};
}

Json cameras_of(const live::ModelSummary& model) {
  Json cameras = Json::array();
  if (!model.setup.scene) return cameras;
  const std::vector<Frame>& frames = model.setup.scene->frames;
  for (std::size_t i = 0; i < frames.size(); i += frames.size() / kMostCamerasShown + 1) {
    const auto [in, pose, motion] = moved(frames[i].camera, model.frame.from_dataset);
    cameras.push_back({{"position", list_of(pose.position)},
                       {"axes", list_of(pose.rotation)},
                       {"slopes", Json::array({std::min(in.width / (2 * in.fx), 2.0F),
                                               std::min(in.height / (2 * in.fy), 2.0F)})},
                       {"trains", frames[i].split == Split::kTrain}});
  }
  return cameras;
}

Json work_of(const live::WorkerStatus& status) {
  Json work{{"training", status.training},
            {"step", status.stats.step},
            {"seconds", status.stats.seconds},
            {"progress", status.stats.progress},
            {"stepsPerSecond", status.curves->steps_per_second},
            {"loss", list_of(status.curves->loss)},
            {"psnr", list_of(status.curves->held_out_psnr)},
            {"splats", status.splats},
            {"unsaved", status.unsaved},
            {"crop", nullptr}};
  if (const auto& box = status.crop) {
    work["crop"] = {{"center", list_of(box->center)},
                    {"size", list_of(box->size)},
                    {"axes", list_of(box->axes)}};
  }
  return work;
}

/// Names of files need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

live::ViewRequest read_view(const JsonNode& body, RenderOptions options) {
  const page::View view{read_vector(body["position"]), read_vector(body["target"]),
                        read_vector(body["up"]), body["fov"].number({1, 170})};
  const auto width = static_cast<int>(body["width"].integer({1, kLongestFrameSide}));
  const auto height = static_cast<int>(body["height"].integer({1, kLongestFrameSide}));
  if (width * height > kMostFramePixels) fail("a frame may have {} pixels", kMostFramePixels);
  if (!(length(view.position - view.target) > 0)) body["target"].refuse("is at the position");
  if (body["mode"]) options.mode = kModes[body["mode"].choice(kModeNames)];
  const Camera camera = view.camera(width, height);
  check_camera(camera, kLongestFrameSide);
  return {camera, options};
}

Camera read_ray(const JsonNode& body) {
  const Vec3d origin = read_vector(body["origin"]);
  const Vec3d direction = read_vector(body["direction"]);
  if (!(length(direction) > 0)) body["direction"].refuse("has no length");
  return page::View{origin, origin + direction, {0, 0, 1}, 0.1}.camera(1, 1);
}

std::optional<CropBox> read_crop(const JsonNode& body) {
  if (!body["size"]) return std::nullopt;
  const JsonNode axes = body["axes"];
  const CropBox box{read_vector(body["center"]),
                    read_vector(body["size"]),
                    {read_vector(axes.at(0)), read_vector(axes.at(1)), read_vector(axes.at(2))}};
  check_crop(box);
  return box;
}

std::string model_json(const live::ModelSummary& model) {
  const page::View home = page::View::of(model.home_view, model.framing);
  const std::vector<std::string> modes(kModeNames.begin(),
                                       kModeNames.end() - (model.shows_field() ? 0 : 2));
  return text_of({{"name", model.name},
                  {"device", model.device.name},
                  {"home", Json::parse(home.json())},
                  {"middle", list_of(model.framing.to_dataset({0.5, 0.5, 0.5}))},
                  {"size", 1 / model.framing.scale},
                  {"modes", modes},
                  {"cameras", cameras_of(model)},
                  {"canTrain", model.can_train},
                  {"hasField", model.has_field},
                  {"hasSplats", model.has_splats},
                  {"showsSplats", model.shows_splats}});
}

std::string state_json(const live::Guest::News& news, const Downloads::Latest& download,
                       bool can_finish) {
  Json notices = Json::array();
  std::int64_t number = news.notices_in_all - std::ssize(news.notices);
  for (const auto& [text, is_error] : news.notices) {
    notices.push_back({{"number", ++number}, {"text", text}, {"isError", is_error}});
  }
  const auto& status = news.status;
  const auto task = !status ? news.task : status->job ? status->job : status->loading;
  return text_of({{"revision", news.revision},
                  {"task", task ? object_of(*task) : Json()},
                  {"work", status ? work_of(*status) : Json()},
                  {"canFinish", can_finish},
                  {"notices", notices},
                  {"download",
                   {{"number", download.number},
                    {"isPending", download.is_pending},
                    {"isReady", download.is_ready}}}});
}

std::string view_json(const Camera& camera) {
  const auto& [in, pose, motion] = camera;
  const double span = std::min(in.width / in.fx, in.height / in.fy);
  return page::View{pose.position, pose.position - pose.rotation.z, pose.rotation.y,
                    std::atan(span / 2) * 360 / std::numbers::pi}
      .json();
}

}  // namespace hashlight::web
