#include "splats/formats/html.h"

#include <string_view>

#include "core/base64.h"
#include "core/file.h"
#include "core/json_node.h"
#include "device/parallel.h"
#include "splats/formats/packed.h"
#include "splats/transform.h"

namespace hashlight::splats {
namespace {

constexpr std::string_view kPageMark = R"(<meta name="generator" content="Hashlight">)";
constexpr std::string_view kNotesTag = R"(<script type="text/x-splat-notes">)";
constexpr std::string_view kBatchTag = R"(<script type="text/x-splats">)";

std::string_view as_text(const std::vector<std::uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string html_element(std::string_view tag, std::span<const std::uint8_t> content) {
  return fmt::format("{}{}</script>\n", tag, to_base64(content));
}

/// The content of the next element with this tag, which is then cut off `rest`.
std::vector<std::uint8_t> take_element(std::string_view tag, std::string_view& rest) {
  const std::size_t start = rest.find(tag);
  if (start == std::string_view::npos) return {};
  rest.remove_prefix(start + tag.size());
  return from_base64(rest.substr(0, rest.find('<')));
}

bool is_html(const std::filesystem::path& file) {
  return as_text(read_file(file, 512)).find(kPageMark) != std::string_view::npos;
}

FileContent read_html(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> page = read_file(file);
  std::string_view rest = as_text(page);
  FileContent content{.notes = std::string(as_text(take_element(kNotesTag, rest)))};
  std::vector<Splat>& splats = content.cloud.splats;
  const auto take_batch = [&] {
    return with_source(file.string(),
                       [&] { return unpack_batch(take_element(kBatchTag, rest), splats); });
  };
  const BatchHeader first = take_batch();
  check_count(first.total, file);
  content.cloud.degree = static_cast<int>(first.degree);
  while (splats.size() < first.total) {
    content.cloud.degree = std::max(content.cloud.degree, static_cast<int>(take_batch().degree));
  }
  return content;
}

std::string batch_elements(const std::vector<Splat>& splats, const std::vector<std::size_t>& order,
                           const BatchHeader& header, float dead_zone) {
  std::vector<std::string> batches((splats.size() + kSplatsPerBatch - 1) / kSplatsPerBatch);
  parallel_for(batches.size(), 1, [&](std::size_t index) {
    std::vector<Splat> batch;
    const std::size_t end = std::min((index + 1) * kSplatsPerBatch, splats.size());
    for (std::size_t i = index * kSplatsPerBatch; i < end; ++i) batch.push_back(splats[order[i]]);
    batches[index] = html_element(kBatchTag, pack_batch(batch, header, dead_zone));
  });
  std::string elements;
  for (const std::string& batch : batches) elements += batch;
  return elements;
}

}  // namespace

const Format kHtmlFormat{".html", true, is_html, read_html, nullptr};

std::string html_elements(const FileContent& content, const Framing& framing, Vec3d viewpoint) {
  constexpr std::size_t kMostBytes = 24'000'000;  // The rest is for the still picture and the tour.
  const std::vector<Splat>& splats = content.cloud.splats;
  const std::vector<std::size_t> order = by_visibility(splats, viewpoint);
  const BatchHeader header{.total = static_cast<std::uint32_t>(splats.size()),
                           .degree = static_cast<std::uint32_t>(content.cloud.degree),
                           .unit = static_cast<float>(1 / framing.scale),
                           .center = framing.to_dataset({0.5, 0.5, 0.5}).as<float>()};
  std::string batches;
  for (const float dead_zone : {0.5F, 0.6F, 0.7F, 0.85F, 1.0F, 1.25F, 1.5F, 2.0F, 3.0F, 8.0F}) {
    batches = batch_elements(splats, order, header, dead_zone);
    if (batches.size() <= kMostBytes || splats.size() > kMostSplatsToFit) break;
  }
  const std::vector<std::uint8_t> notes(content.notes.begin(), content.notes.end());
  return html_element(kNotesTag, notes) + batches;
}

}  // namespace hashlight::splats
