#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/stopwatch.h"
#include "web/http.h"

namespace hashlight::web {

/// A token bucket: it allows a second's worth at once.
class RateLimit {
 public:
  explicit RateLimit(double per_second) : per_second_(per_second), left_(per_second) {}

  /// Counts one use, if there is room for it. Any thread may ask.
  bool allows();

 private:
  std::mutex mutex_;
  double per_second_, left_;
  Stopwatch since_use_;
};

bool is_loopback(const std::string& host);
std::string machine_name();

/// Decides who may use the live view.
class Gate {
 public:
  static constexpr int kRequestsPerSecond = 300;

  /// Draws a new token, for a server that listens on `host`.
  explicit Gate(std::string host);

  const std::string& token() const { return token_; }
  /// Nothing, if the request may pass.
  std::optional<Response> refusal(const Request& request);

 private:
  bool is_own_name(const std::string& host_header) const;

  std::string host_, token_;
  RateLimit rate_{kRequestsPerSecond};
};

}  // namespace hashlight::web
