#include "web/live_view.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "page/document.h"
#include "page/jpeg_writer.h"
#include "page/splat_page.h"
#include "page/view.h"
#include "session/session.h"
#include "web/protocol.h"

namespace hashlight::web {
namespace {

/// How long a request waits for the worker.
constexpr double kPatienceSeconds = 1;
constexpr int kCoarseQuality = 80, kSharpQuality = 92;
constexpr double kLongestExtension = 24 * 3600;

Response json_response(std::string json) {
  return {Status::kOk, std::move(json), "application/json"};
}

Response busy() { return {Status::kConflict, "the run is busy; try again in a moment"}; }

Response no_such_request() { return {Status::kNotFound, "there is no such request"}; }

}  // namespace

Response LiveView::respond(const Request& request) {
  Response response;
  try {
    if (auto refusal = gate_.refusal(request)) {
      response = std::move(*refusal);
    } else {
      response = request.method == "POST" ? post(request) : get(request);
    }
  } catch (const std::exception& error) {
    response = {Status::kBadRequest, explain(error)};
  }
  response.headers.insert(
      {{"Cache-Control", "no-store"},
       {"Content-Security-Policy",
        "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; "
        "script-src 'unsafe-inline'"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
  return response;
}

Response LiveView::get(const Request& request) {
  const std::string& path = request.path;
  if (request.method != "GET") return no_such_request();
  if (path == "/") {
    return {Status::kOk, page::fill_template("live_page", {}), "text/html; charset=utf-8"};
  }
  if (path == "/frame") return frame(request);
  if (path == "/download") return downloads_.response();
  // What a job has said on its way must be among the news of its end.
  const Downloads::Latest download = downloads_.latest();
  const live::Guest::News news = guest_.news();
  if (path == "/state") return json_response(state_json(news, download, options_.can_finish));
  if (path != "/model") return no_such_request();
  return news.status ? json_response(model_json(*news.status->model)) : busy();
}

Response LiveView::post(const Request& request) {
  const auto json = nlohmann::json::parse(request.body.empty() ? "{}" : request.body, nullptr,
                                          /*allow_exceptions=*/false);
  if (!json.is_object()) fail("the request's body is no JSON object");
  const JsonNode body(json);
  if (request.path == "/view") {
    guest_.look(read_view(body, options_.render));
    return {};
  }
  if (!commands_.allows()) return {Status::kTooManyRequests, "too many commands; slow down"};
  const std::optional<live::WorkerStatus> status = guest_.news().status;
  if (!status) return busy();
  if (request.path == "/pick") return pick(body, *status->model);
  if (request.path == "/export") return start_download(body, *status->model);
  std::optional<live::Command> command = command_for(request.path, body, *status);
  if (!command) return no_such_request();
  return guest_.send(std::move(*command)) ? Response{} : busy();
}

Response LiveView::frame(const Request& request) {
  const auto shown = request.query.find("shown");
  const auto frame = guest_.fetch_frame(
      shown != request.query.end() ? std::strtoll(shown->second.c_str(), nullptr, 10) : 0,
      kPatienceSeconds);
  if (!frame) return {};
  const std::vector<std::uint8_t> jpeg = page::jpeg_of(
      frame->picture, options_.background, frame->is_coarse ? kCoarseQuality : kSharpQuality);
  return {Status::kOk,
          {jpeg.begin(), jpeg.end()},
          "image/jpeg",
          {{"X-Frame", std::to_string(frame->number)}, {"X-View", view_json(frame->camera)}}};
}

Response LiveView::pick(const JsonNode& body, const live::ModelSummary& model) {
  auto reply = std::make_shared<std::promise<job::Answer>>();
  std::future<job::Answer> answer = reply->get_future();
  if (!guest_.send(
          live::command::Run{job::PickSurface{read_ray(body)}, model.serial, std::move(reply)}) ||
      answer.wait_for(std::chrono::duration<double>(5 * kPatienceSeconds)) !=
          std::future_status::ready) {
    return busy();
  }
  const job::Answer found = answer.get();
  const auto* const point = std::get_if<Vec3d>(&found);
  return json_response(point != nullptr ? page::json_of(*point) : "null");
}

Response LiveView::start_download(const JsonNode& body, const live::ModelSummary& model) {
  const std::initializer_list<std::string_view> kinds{"hlight", "ply", "spz", "glb", "html"};
  const std::string_view kind = kinds.begin()[body["kind"].choice(kinds)];
  live::command::Run run = downloads_.prepare(
      fmt::format("{}.{}", model.name, kind), [&](const std::filesystem::path& file) -> Job {
        if (kind == "hlight") return job::SaveSnapshot{file, options_.with_optimizer};
        if (kind == "glb") return job::SaveMesh{file, {options_.mesh}};
        if (kind == "html") return job::SavePage{.file = file, .background = options_.background};
        return job::SaveSplats{file, options_.splat_frame};
      });
  run.model = model.serial;
  if (!guest_.send(std::move(run))) return busy();
  return json_response(std::to_string(downloads_.latest().number));
}

std::optional<live::Command> LiveView::command_for(const std::string& path, const JsonNode& body,
                                                   const live::WorkerStatus& status) const {
  using namespace live::command;
  const live::ModelSummary& model = *status.model;
  const Budget for_splats{.seconds = default_splat_seconds(model.device)};
  if (path == "/pause") return Train{false};
  if (path == "/resume") return Train{true, for_splats};
  if (path == "/extend") return Extend{body["seconds"].number({0.001, kLongestExtension})};
  if (path == "/crop") return Change{edit::Crop{read_crop(body), /*undoable=*/false}, model.serial};
  if (path == "/save") return Save{{status.own_file, options_.with_optimizer}, model.serial};
  if (path == "/make_splats" && !model.has_splats) {
    return MakeSplats{options_.max_splats, for_splats, page::kSplatsForPage};
  }
  if (path == "/show") return ShowSplats{body["splats"].boolean()};
  if (path == "/cancel") return CancelJob{};
  if (path == "/finish" && options_.can_finish) return Quit{};
  return std::nullopt;
}

}  // namespace hashlight::web
