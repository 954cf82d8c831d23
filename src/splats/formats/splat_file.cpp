#include "splats/formats/splat_file.h"

#include <fstream>
#include <utility>

#include "camera/world_frame.h"
#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/host_memory.h"
#include "core/names.h"
#include "math/rotation.h"
#include "math/scalar.h"
#include "splats/checks.h"
#include "splats/formats/formats.h"
#include "splats/formats/html.h"
#include "splats/formats/notes.h"
#include "splats/transform.h"

namespace hashlight {
namespace splats {
namespace {

namespace fs = std::filesystem;

/// What splats are taken to be worth if their file does not tell their steps.
constexpr std::int64_t kStepsOfImport = 5000;

/// The last is known only by its name.
constexpr const Format* kFormats[] = {&kPlyFormat, &kSpzFormat, &kGlbFormat, &kHtmlFormat,
                                      &kSplatFormat};

const Format* format_in(const fs::path& file) {
  for (const Format* format : kFormats) {
    if (format->recognizes(file)) return format;
  }
  return nullptr;
}

const Format& format_named_by(const fs::path& file) {
  for (const Format* format : kFormats) {
    if (extension_of(file) == format->extension && format->write != nullptr) return *format;
  }
  fail("{}: is no name for splats; end it in .ply, .splat, .spz or .glb", file.string());
}

/// The formats with +y up differ from the others by half a turn about x, as converters expect.
Mat3d upright_turn(Vec3d up, const Format& format) {
  const Mat3d half_turn{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const bool is_nearer_y = up.y > 0;
  const Mat3d turn = turn_between(normalize(up), {0, is_nearer_y ? 1.0 : -1.0, 0});
  return is_nearer_y == format.y_is_up ? turn : half_turn * turn;
}

/// Leaves out what only further training needs, and then what does not fit: some viewers give up on
/// a header of 10 kB.
std::string short_notes(Notes notes) {
  constexpr std::size_t kMostBytes = 8500;
  Description& description = notes.description;
  description.crop.reset();
  description.workspace.notes.clear();
  std::erase_if(description.calibration.shots, [](const auto& shot) { return !shot.is_held_out; });
  if (encode_notes(notes).size() > kMostBytes) description.record = TrainingRecord::unknown();
  if (encode_notes(notes).size() > kMostBytes) description.calibration = {};
  return encode_notes(notes);
}

void write_splats(const fs::path& file, const Format& format, const FileContent& content) {
  produce_file_atomically(file, [&](const fs::path& draft) {
    std::ofstream out(draft, std::ios::binary);
    format.write(content, out);
    out.close();
    if (!out) fail("{}: could not be written; check the free space on its disk", file.string());
  });
}

}  // namespace

std::size_t mend(std::vector<Splat>& splats) {
  for (Splat& splat : splats) {
    SplatShape& shape = splat.shape;
    shape.opacity_logit = clamp(shape.opacity_logit, -40.0F, 40.0F);
    shape.log_scale = each(shape.log_scale, [](float size) { return greater(size, -40.0F); });
  }
  return std::erase_if(splats, [](const Splat& splat) { return !is_usable(splat); });
}

void check_count(std::uint64_t count, const fs::path& file) {
  if (count > kMaxSplats) {
    fail("{}: has {} splats; thin it out to {} or fewer", file.string(), count, kMaxSplats);
  }
  const std::uint64_t bytes = 2 * count * sizeof(Splat);  // The backend takes a copy.
  if (bytes > available_memory().value_or(bytes)) {
    fail("{}: its {} splats need {} MiB, more memory than is free; close other programs",
         file.string(), count, bytes >> 20);
  }
}

std::vector<Splat> room_for(std::uint64_t count, const fs::path& file) {
  check_count(count, file);
  return std::vector<Splat>(count);
}

std::uint8_t to_byte(float value) {
  return static_cast<std::uint8_t>(clamp(value, 0.0F, 255.0F) + 0.5F);
}

LoadedSplats load_splats(const fs::path& file, const Scene* scene) {
  const Format* const format = format_in(file);
  if (format == nullptr) {
    fail("{}: holds no Gaussian splats; open a .ply, .splat, .spz or .glb file of them",
         file.string());
  }
  FileContent content = format->read(file);
  LoadedSplats loaded{std::move(content.cloud)};
  const auto warn = [&](std::string_view text) {
    loaded.warnings.push_back(fmt::format("{}: {}", file.string(), text));
  };
  std::optional<Notes> notes;
  try {
    if (!content.notes.empty()) notes = decode_notes(content.notes);
  } catch (const Error& error) {
    warn(
        fmt::format("it opens in its own frame, since its notes cannot be read: {}", error.what()));
  }
  if (notes) transform(loaded.cloud, inverse(notes->to_file()));

  const std::size_t dropped = mend(loaded.cloud.splats);
  if (dropped >= loaded.cloud.splats.size()) {
    fail("{}: has no splats, or most of them are damaged; copy or export it again", file.string());
  }
  if (dropped > 0) warn(fmt::format("{} splats have unusable numbers, and are left out", dropped));
  if (content.antialiased) warn("it was trained antialiased, so thin splats look too opaque here");
  loaded.description =
      notes ? std::move(notes->description)
            : Description::guessed(loaded.cloud, scene, {0, format->y_is_up ? 1.0 : -1.0, 0});
  if (!notes) loaded.description.credit = kStepsOfImport;
  return loaded;
}

void export_splats(const fs::path& file, SplatCloud cloud, Description description,
                   SplatFrame frame) {
  const Format& format = format_named_by(file);
  if (cloud.splats.empty())
    fail("{}: there are no splats to write; widen the crop box", file.string());
  const Vec3d up = in_world(description.framing, description.workspace.frame).up;
  const Notes notes{frame == SplatFrame::kUpright ? upright_turn(up, format) : Mat3d{},
                    std::move(description), /*in_world=*/true};
  transform(cloud, notes.to_file());
  write_splats(file, format, {std::move(cloud), short_notes(notes)});
}

EmbeddedSplats embed_splats(SplatCloud cloud, Description description) {
  if (cloud.splats.empty()) fail("there are no splats for a page; widen the crop box");
  const Notes notes{{}, std::move(description), /*in_world=*/true};
  const Description& about = notes.description;
  const Similarity move = notes.to_file();
  const auto count = static_cast<int>(cloud.splats.size());
  transform(cloud, move);
  return {html_elements({std::move(cloud), short_notes(notes)},
                        in_world(about.framing, about.workspace.frame),
                        move(about.home_view.pose.position)),
          count, about.near() * move.scale};
}

void save_splat_snapshot(const fs::path& file, SplatCloud cloud, const Description& description) {
  write_splats(file, kPlyFormat, {std::move(cloud), encode_notes({{}, description})});
}

}  // namespace splats

bool holds_splats(const std::filesystem::path& file) {
  return is_file(file) && splats::format_in(file) != nullptr;
}

void check_splat_name(const std::filesystem::path& file) { splats::format_named_by(file); }

}  // namespace hashlight
