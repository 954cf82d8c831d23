#include "web/site.h"

#include "core/fail.h"

namespace hashlight::web {
namespace {

std::string name_in_url(const std::string& host) {
  if (host == "0.0.0.0" || host == "::") return machine_name();
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? '[' + host + ']' : host;
}

LiveViewOptions antialiased_at_rest(LiveViewOptions options) {
  options.render.samples_per_pixel = 4;
  options.render.snap_to_pixel_centers = false;
  return options;
}

}  // namespace

Site::Site(live::Guest& guest, const std::string& host, int port, const LiveViewOptions& options)
    : name_(name_in_url(host)), view_(guest, host, antialiased_at_rest(options)) {
  const auto respond = [this](const Request& request) { return view_.respond(request); };
  try {
    server_.emplace(host, port, respond);
  } catch (const Error&) {
    if (port != kUsualPort) throw;
    server_.emplace(host, 0, respond);
  }
}

std::string Site::url() const {
  return fmt::format("http://{}:{}/?token={}", name_, port(), view_.token());
}

}  // namespace hashlight::web
