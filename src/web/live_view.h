#pragma once

#include <string>

#include "core/json_node.h"
#include "session/live/guest.h"
#include "web/downloads.h"
#include "web/gate.h"

namespace hashlight::web {

struct LiveViewOptions {
  RenderOptions render;
  Vec3 background;
  bool with_optimizer = true;  ///< In snapshots.
  MeshOptions mesh;
  SplatFrame splat_frame = SplatFrame::kUpright;
  int max_splats = 0;       ///< 0 makes as many as suit a page.
  bool can_finish = false;  ///< The page may end the work, since no window does that.
};

/// Answers a browser, and turns its wishes into a guest's commands. Any thread may call it.
class LiveView {
 public:
  static constexpr int kCommandsPerSecond = 30;

  /// `host` is where its server listens.
  LiveView(live::Guest& guest, const std::string& host, const LiveViewOptions& options)
      : guest_(guest), options_(options), gate_(host) {}

  const std::string& token() const { return gate_.token(); }
  Response respond(const Request& request);

 private:
  Response get(const Request& request);
  Response post(const Request& request);
  Response frame(const Request& request);
  Response pick(const JsonNode& body, const live::ModelSummary& model);
  Response start_download(const JsonNode& body, const live::ModelSummary& model);
  std::optional<live::Command> command_for(const std::string& path, const JsonNode& body,
                                           const live::WorkerStatus& status) const;

  live::Guest& guest_;
  LiveViewOptions options_;
  Gate gate_;
  RateLimit commands_{kCommandsPerSecond};
  Downloads downloads_;
};

}  // namespace hashlight::web
