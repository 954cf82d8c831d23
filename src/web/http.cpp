#include "web/http.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "core/fail.h"
#include "core/names.h"

namespace hashlight::web {
namespace {

MHD_Result add_field(void* request, MHD_ValueKind kind, const char* name, const char* value) {
  Request& to = *static_cast<Request*>(request);
  (kind == MHD_HEADER_KIND ? to.headers[lower_case(name)] : to.query[name]) +=
      value != nullptr ? value : "";
  return MHD_YES;
}

MHD_Response* content_of(const Response& response) {
  if (response.file.empty()) {
    return MHD_create_response_from_buffer(
        response.body.size(), const_cast<char*>(response.body.data()), MHD_RESPMEM_MUST_COPY);
  }
  const int file = open(response.file.c_str(), O_RDONLY | O_CLOEXEC);
  return file < 0 ? nullptr : MHD_create_response_from_fd64(lseek(file, 0, SEEK_END), file);
}

MHD_Result reply(MHD_Connection* connection, const Response& response) {
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> content(
      content_of(response), MHD_destroy_response);
  if (!content) return MHD_NO;
  MHD_add_response_header(content.get(), "Content-Type", response.type.c_str());
  for (const auto& [name, value] : response.headers) {
    MHD_add_response_header(content.get(), name.c_str(), value.c_str());
  }
  return MHD_queue_response(connection, static_cast<unsigned>(response.status), content.get());
}

/// Is called for a request's head, for each piece of its body, and at its end. `MHD_NO` closes the
/// connection.
MHD_Result on_request(void* handler, MHD_Connection* connection, const char* path,
                      const char* method, const char* /*version*/, const char* piece,
                      std::size_t* piece_size, void** state) try {
  auto* request = static_cast<Request*>(*state);
  if (request == nullptr) {
    *state = request = new Request{method, path};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_field, request);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_field, request);
    const std::string& length = request->headers["content-length"];
    if (std::strtoull(length.c_str(), nullptr, 10) <= kMostBodyBytes) return MHD_YES;
    return reply(connection,
                 {Status::kTooLarge, fmt::format("a request may have {} bytes", kMostBodyBytes)});
  }
  if (*piece_size > 0) {
    request->body.append(piece, std::exchange(*piece_size, 0));
    return request->body.size() <= kMostBodyBytes ? MHD_YES : MHD_NO;
  }
  return reply(connection, (*static_cast<HttpServer::Handler*>(handler))(*request));
} catch (const std::exception&) {
  return MHD_NO;
}

void on_request_end(void* /*unused*/, MHD_Connection* /*connection*/, void** state,
                    MHD_RequestTerminationCode /*cause*/) {
  delete static_cast<Request*>(*state);
}

}  // namespace

HttpServer::HttpServer(const std::string& host, int port, Handler handler)
    : handler_(std::move(handler)) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    fail("{}: cannot listen there ({}); give an address of this machine", host,
         gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> address(found, freeaddrinfo);
  unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD;
  if (address->ai_family == AF_INET6) flags |= MHD_USE_IPv6;
  daemon_ = MHD_start_daemon(flags, 0, nullptr, nullptr, on_request, &handler_,  //
                             MHD_OPTION_SOCK_ADDR, address->ai_addr,             //
                             MHD_OPTION_CONNECTION_LIMIT, kMostConnections,      //
                             MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,        //
                             MHD_OPTION_NOTIFY_COMPLETED, on_request_end, nullptr, MHD_OPTION_END);
  if (daemon_ == nullptr) {
    fail("{}, port {}: cannot listen there ({}); choose another, or --serve 0 for a free one", host,
         port, std::generic_category().message(errno));
  }
}

HttpServer::~HttpServer() { MHD_stop_daemon(daemon_); }

int HttpServer::port() const {
  return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

}  // namespace hashlight::web
