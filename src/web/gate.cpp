#include "web/gate.h"

#include <arpa/inet.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/names.h"

namespace hashlight::web {
namespace {

std::string field(const std::map<std::string, std::string>& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found != fields.end() ? found->second : "";
}

/// Takes the same time wherever the two differ.
bool is_same_secret(const std::string& given, const std::string& secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

bool is_address(const std::string& host) {
  in6_addr parsed{};
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

}  // namespace

bool RateLimit::allows() {
  const std::scoped_lock lock(mutex_);
  left_ = std::min(left_ + std::exchange(since_use_, {}).seconds() * per_second_, per_second_);
  if (left_ < 1) return false;
  --left_;
  return true;
}

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_address(host));
}

std::string machine_name() {
  utsname system{};
  uname(&system);
  return lower_case(system.nodename);
}

Gate::Gate(std::string host) : host_(lower_case(std::move(host))) {
  std::array<std::uint64_t, 2> bits{};
  if (getrandom(bits.data(), sizeof bits, 0) != sizeof bits) {
    fail("--serve: the system gives no random numbers for the token");
  }
  token_ = fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

std::optional<Response> Gate::refusal(const Request& request) {
  const std::string host = field(request.headers, "host");
  if (!is_own_name(host)) {
    return Response{Status::kForbidden, "this server does not answer to that host name"};
  }
  if (request.headers.contains("origin") && field(request.headers, "origin") != "http://" + host) {
    return Response{Status::kForbidden, "this server does not answer to other sites"};
  }
  if (!is_same_secret(field(request.query, "token"), token_)) {
    return Response{Status::kForbidden,
                    "the token is missing or wrong; open the address that this run printed"};
  }
  if (!rate_.allows()) return Response{Status::kTooManyRequests, "too many requests; slow down"};
  return std::nullopt;
}

/// Another site can point a name of its own at this machine. Any port passes, since a tunnel may
/// change that.
bool Gate::is_own_name(const std::string& host_header) const {
  const std::string name =
      lower_case(host_header.starts_with('[') ? host_header.substr(1, host_header.find(']') - 1)
                                              : host_header.substr(0, host_header.find(':')));
  if (is_loopback(name)) return true;
  return !is_loopback(host_) && (is_address(name) || name == host_ || name == machine_name());
}

}  // namespace hashlight::web
