// An HTTP server, on GNU libmicrohttpd.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

struct MHD_Daemon;

namespace hashlight::web {

inline constexpr std::size_t kMostBodyBytes = 4096;
inline constexpr unsigned kMostConnections = 64;
inline constexpr unsigned kIdleSeconds =
    15;  ///< A connection that is stalled for longer is closed.

struct Request {
  std::string method, path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;
};

enum class Status : std::uint16_t {
  kOk = 200,
  kNoContent = 204,
  kBadRequest = 400,
  kForbidden = 403,
  kNotFound = 404,
  kConflict = 409,
  kTooLarge = 413,
  kTooManyRequests = 429,
};

struct Response {
  Status status = Status::kNoContent;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::map<std::string, std::string> headers;
  std::filesystem::path file;  ///< Is sent in place of the body.
};

/// Each connection has a thread, so the handler may wait. It ends with the object.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  /// `host` is a name or an address of this machine. Port 0 takes a free one. Throws `Error`.
  HttpServer(const std::string& host, int port, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  int port() const;

 private:
  Handler handler_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace hashlight::web
