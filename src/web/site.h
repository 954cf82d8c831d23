#pragma once

#include <optional>
#include <string>

#include "web/http.h"
#include "web/live_view.h"

namespace hashlight::web {

/// A live view and its server, which listens for as long as this exists.
class Site {
 public:
  static constexpr int kUsualPort = 8420;

  /// Port 0 takes a free one, and so does the usual port if another run has it. Throws `Error`.
  Site(live::Guest& guest, const std::string& host, int port, const LiveViewOptions& options);

  /// The host as a URL names it.
  const std::string& name() const { return name_; }
  int port() const { return server_->port(); }
  /// With the token.
  std::string url() const;

 private:
  std::string name_;
  LiveView view_;
  std::optional<HttpServer> server_;  ///< Last, so that its threads end before the rest goes.
};

}  // namespace hashlight::web
