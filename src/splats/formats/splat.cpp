// The .splat files of antimatter15's viewer: 32 bytes a splat, with no header and no harmonics.
#include <algorithm>
#include <functional>

#include "core/fail.h"
#include "core/names.h"
#include "splats/formats/formats.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

struct SplatRecord {
  Vec3 position, scale;
  Vector3<std::uint8_t> color;
  std::uint8_t opacity;
  std::uint8_t w;
  Vector3<std::uint8_t> xyz;
};
static_assert(sizeof(SplatRecord) == 32);

Vector3<std::uint8_t> to_bytes(Vec3 v) { return {to_byte(v.x), to_byte(v.y), to_byte(v.z)}; }

bool has_splat_name(const std::filesystem::path& file) { return extension_of(file) == ".splat"; }

FileContent read_splat(const std::filesystem::path& file) {
  BinaryReader in(file);
  const std::uint64_t size = std::filesystem::file_size(file);
  if (size % sizeof(SplatRecord) != 0) {
    fail("{}: is cut short, or is no .splat file, which has 32 bytes a splat; copy it again",
         file.string());
  }
  FileContent content{{room_for(size / sizeof(SplatRecord), file)}};
  for (Splat& splat : content.cloud.splats) {
    const auto record = in.read<SplatRecord>();
    splat.shape = {.position = record.position,
                   .opacity_logit = logit_of(record.opacity / 255.0F),
                   .rotation = {record.w / 128.0F - 1, record.xyz.as<float>() / 128 - 1},
                   .log_scale = each(record.scale, [](float side) { return std::log(side); })};
    splat.colors.harmonics[0] = coefficient_of(record.color.as<float>() / 255);
  }
  return content;
}

void write_splat(const FileContent& content, std::ostream& out) {
  std::vector<SplatRecord> records;
  records.reserve(content.cloud.splats.size());
  for (const auto& [shape, colors] : content.cloud.splats) {
    const auto [w, xyz] = unit(shape.rotation);
    records.push_back({shape.position, scale_of(shape),
                       to_bytes(base_color_of(colors.harmonics[0]) * 255),
                       to_byte(opacity_of(shape.opacity_logit) * 255), to_byte(w * 128 + 128),
                       to_bytes(xyz * 128 + 128)});
  }
  // The largest come first, so that a file looks right while it downloads.
  std::ranges::stable_sort(records, std::greater{}, [](const SplatRecord& record) {
    return 1.0 * record.scale.x * record.scale.y * record.scale.z * record.opacity;
  });
  put<SplatRecord>(out, records);
}

}  // namespace

const Format kSplatFormat{".splat", false, has_splat_name, read_splat, write_splat};

}  // namespace hashlight::splats
