#include "nerf/snapshot/document.h"

#include <zlib.h>

#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kMaxValues = 1 << 22;  // instant-ngp writes about 150 a photo.

[[noreturn]] void fail_as_foreign() {
  fail("not a snapshot; give a .hlight, .ingp or .msgpack file");
}

[[noreturn]] void fail_as_damaged(std::string_view cause) {
  fail("not a snapshot, or a damaged one ({}); copy or save it again", cause);
}

/// Builds a document from the parser's events. The library's own builder lets the MessagePack
/// parser recurse without limit.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(Json& root) : root_(root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(Json::binary_t& value) { return add(std::move(value)); }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& key) {
    key_ = std::move(key);
    return true;
  }
  static bool parse_error(std::size_t position, const std::string& /*token*/,
                          const Json::exception& /*error*/) {
    fail_as_damaged(fmt::format("it stops making sense at byte {}", position));
  }

 private:
  Json& next_place() {
    if (++values_ > kMaxValues) fail_as_damaged("it has too many values");
    if (open_.empty()) return root_;
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }
  bool add(Json value) {
    next_place() = std::move(value);
    return true;
  }
  bool open(Json container) {
    if (open_.size() == kMaxDepth) fail_as_damaged("it is nested too deeply");
    open_.push_back(&(next_place() = std::move(container)));
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  Json& root_;
  std::vector<Json*> open_;
  std::string key_;
  std::size_t values_ = 0;
};

/// Decompresses gzip or zlib as it is read, so that a foreign archive is refused at its start.
class InflatingBuffer : public std::streambuf {
 public:
  explicit InflatingBuffer(std::streambuf& source) : source_(source) {
    constexpr int kDetectWrapper = 32;
    if (inflateInit2(&stream_, MAX_WBITS + kDetectWrapper) != Z_OK) throw std::bad_alloc();
  }
  InflatingBuffer(const InflatingBuffer&) = delete;
  InflatingBuffer& operator=(const InflatingBuffer&) = delete;
  ~InflatingBuffer() override { inflateEnd(&stream_); }

 private:
  static constexpr unsigned kChunk = 1 << 16;
  // An empty occupancy grid (32 MiB at most) shrinks to nothing, but weights hardly shrink at all.
  static constexpr std::uint64_t kFreeBytes = 64 << 20, kMaxRatio = 32;

  int_type underflow() override {
    stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
    stream_.avail_out = kChunk;
    while (stream_.avail_out == kChunk && status_ != Z_STREAM_END) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<unsigned>(source_.sgetn(input_.data(), kChunk));
      }
      status_ = inflate(&stream_, Z_NO_FLUSH);
      if (status_ == Z_BUF_ERROR) fail_as_damaged("it is cut short");
      if (status_ != Z_OK && status_ != Z_STREAM_END) fail_as_damaged("it does not decompress");
    }
    if (stream_.total_out > kFreeBytes + kMaxRatio * stream_.total_in) {
      fail_as_damaged("it unpacks to an implausible size");
    }
    setg(output_.data(), output_.data(), output_.data() + (kChunk - stream_.avail_out));
    return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

  std::streambuf& source_;
  z_stream stream_{};
  int status_ = Z_OK;
  std::vector<char> input_ = std::vector<char>(kChunk), output_ = input_;
};

Json parse_msgpack_map(std::streambuf& source) {
  const int first = source.sgetc();
  const bool is_map = first >> 4 == 0x8 || first == 0xde || first == 0xdf;
  if (!is_map) fail_as_foreign();
  Json root;
  DocumentBuilder builder(root);
  std::istream stream(&source);
  Json::sax_parse(stream, &builder, Json::input_format_t::msgpack);
  return root;
}

}  // namespace

Json parse_json_document(std::span<const std::uint8_t> text) {
  Json root;
  DocumentBuilder builder(root);
  Json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return root;
}

Json read_msgpack_document(const std::filesystem::path& file) {
  std::filebuf source;
  source.open(file, std::ios::in | std::ios::binary);
  const int first = source.sgetc();
  const bool gzip = first == 0x1f;
  const bool zlib = first < 0x80 && (first & 0xf) == Z_DEFLATED;
  if (!gzip && !zlib) return parse_msgpack_map(source);
  InflatingBuffer inflated(source);
  return parse_msgpack_map(inflated);
}

std::vector<std::uint8_t> gzipped(std::span<const std::uint8_t> bytes) {
  constexpr int kGzipWrapper = 16, kMemoryLevel = 8;
  z_stream stream{};
  // Weights have skewed bytes but no repeats, so looking for more than runs would only take time.
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipWrapper, kMemoryLevel,
                   Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::vector<std::uint8_t> packed(deflateBound(&stream, bytes.size()));
  stream.next_in = const_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<unsigned>(bytes.size());
  stream.next_out = packed.data();
  stream.avail_out = static_cast<unsigned>(packed.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
    fail("it does not compress; save a .msgpack file");
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace hashlight
