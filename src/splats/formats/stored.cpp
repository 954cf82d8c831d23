#include "splats/formats/stored.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <sstream>

#include "core/fail.h"
#include "core/json_node.h"
#include "splats/formats/formats.h"
#include "splats/formats/notes.h"

namespace hashlight::splats {
namespace {

/// It stands where the degree of full splats does.
constexpr std::uint8_t kCompactMark = 255;

constexpr std::size_t kShapeBytes = 11 * sizeof(float);
static_assert(offsetof(SplatShape, log_scale) + sizeof(Vec3) == kShapeBytes);

std::size_t color_bytes(int degree) { return harmonics_up_to(degree) * sizeof(Vec3); }

void append_bytes(std::vector<std::uint8_t>& bytes, const void* data, std::size_t size) {
  const auto* const first = static_cast<const std::uint8_t*>(data);
  bytes.insert(bytes.end(), first, first + size);
}

SplatCloud decode_rows(std::span<const std::uint8_t> rows, int degree, const char* name) {
  const std::size_t row = kShapeBytes + color_bytes(degree);
  if (degree > kMaxSplatDegree || rows.size() % row != 0) fail("{} are damaged", name);
  SplatCloud cloud{room_for(rows.size() / row, name), degree};
  for (Splat& splat : cloud.splats) {
    std::memcpy(static_cast<void*>(&splat.shape), rows.data(), kShapeBytes);
    std::memcpy(static_cast<void*>(&splat.colors), &rows[kShapeBytes], color_bytes(degree));
    rows = rows.subspan(row);
  }
  return cloud;
}

}  // namespace

std::vector<std::uint8_t> encode_stored_splats(SplatCloud cloud, const Description& description,
                                               bool compact) {
  const std::string notes = encode_notes({{}, description}) + '\n';
  std::vector<std::uint8_t> bytes(notes.begin(), notes.end());
  bytes.push_back(compact ? kCompactMark : cloud.degree);
  if (compact) {
    std::ostringstream out;
    kSpzFormat.write({std::move(cloud)}, out);
    const std::string spz = std::move(out).str();
    append_bytes(bytes, spz.data(), spz.size());
    return bytes;
  }
  bytes.reserve(bytes.size() + cloud.splats.size() * (kShapeBytes + color_bytes(cloud.degree)));
  for (const Splat& splat : cloud.splats) {
    append_bytes(bytes, &splat.shape, kShapeBytes);
    append_bytes(bytes, &splat.colors, color_bytes(cloud.degree));
  }
  return bytes;
}

LoadedSplats decode_stored_splats(std::span<const std::uint8_t> bytes) {
  constexpr const char* kName = "its splats";
  const auto notes_end = std::ranges::find(bytes, '\n');
  if (bytes.end() - notes_end < 2) fail("{} are damaged", kName);
  LoadedSplats loaded{.description = with_source(kName, [&] {
                        return decode_notes({bytes.begin(), notes_end}).description;
                      })};
  const std::span rest(notes_end + 2, bytes.end());
  loaded.cloud = notes_end[1] == kCompactMark ? decode_spz(rest, kName).cloud
                                              : decode_rows(rest, notes_end[1], kName);
  mend(loaded.cloud.splats);
  if (loaded.cloud.splats.empty()) fail("{} are damaged", kName);
  return loaded;
}

}  // namespace hashlight::splats
