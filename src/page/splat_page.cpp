#include "page/splat_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "camera/world_frame.h"
#include "core/base64.h"
#include "core/file.h"
#include "math/rotation.h"
#include "page/document.h"
#include "page/jpeg_writer.h"
#include "page/view.h"
#include "splats/formats/html.h"
#include "video/checks.h"

namespace hashlight::page {
namespace {

static_assert(kSplatsForPage <= splats::kMostSplatsToFit);

constexpr int kPosterWidth = 1280, kPosterHeight = 720, kPosterQuality = 80;
constexpr double kTourViewsPerSecond = 15, kMostTourViews = 3000;

/// `view_at` takes the share of the tour that has passed.
template <typename ViewAt>
std::string sampled_tour(double seconds, bool loop, const ViewAt& view_at) {
  const double steps = std::clamp(std::ceil(seconds * kTourViewsPerSecond), 1.0, kMostTourViews);
  std::vector<std::string> views;
  for (int step = 0; step <= steps; ++step) views.push_back(view_at(step / steps).json());
  return fmt::format(R"({{"seconds":{},"loop":{},"views":[{}]}})", seconds, loop,
                     fmt::join(views, ","));
}

std::string tour_json(const PageSettings& settings, const View& home) {
  constexpr double kTurn = 2 * std::numbers::pi, kSwayRadians = 0.15;
  const CameraPath& path = settings.tour;
  if (path.keys.size() < 2 || path.seconds() <= 0) {
    return sampled_tour(settings.is_one_sided ? 10 : 24, /*loop=*/true, [&](double share) {
      const double angle =
          settings.is_one_sided ? kSwayRadians * std::sin(kTurn * share) : kTurn * share;
      View view = home;
      view.position = home.target + turn_about(home.up, angle) * (home.position - home.target);
      return view;
    });
  }
  return sampled_tour(path.seconds(), path.loop, [&](double share) {
    const Keyframe key = path.at(path.keys.front().time + share * path.seconds());
    const auto& [axes, position] = key.pose;
    return View{position, position - axes.z * length(home.position - home.target), axes.y,
                std::clamp(key.field_of_view, 5.0, 120.0)};
  });
}

}  // namespace

std::string splat_page(SplatModel& splats, const PageSettings& settings) {
  EmbeddedSplats embedded = splats.embed();
  const WorldFrame& world = splats.workspace().frame;
  const View home =
      View::of(moved(splats.home_view(), world.from_dataset), in_world(splats.framing(), world));
  const Picture poster =
      splats.render(moved(home.camera(kPosterWidth, kPosterHeight), inverse(world.from_dataset)));
  std::map<std::string, std::string> values{
      {"title", escape_html(settings.title)},
      {"poster", to_base64(jpeg_of(poster, settings.background, kPosterQuality))},
      {"settings",
       fmt::format(R"({{"count":{},"near":{},"background":{},"home":{},"tour":{}}})",
                   embedded.count, embedded.near, json_of(settings.background.as<double>()),
                   home.json(), tour_json(settings, home))}};
  values["splats"] = std::move(embedded.elements);
  return fill_template("splats_page", std::move(values));
}

}  // namespace hashlight::page

void hashlight::save_page(const std::filesystem::path& file, SplatModel& splats,
                          const PageSettings& settings) {
  if (!settings.tour.keys.empty()) check_camera_path(settings.tour);
  write_file_atomically(file, page::splat_page(splats, settings));
}
