#include "session/jobs/save_page.h"

#include <algorithm>

#include "core/fail.h"
#include "core/names.h"
#include "hashlight/page.h"

namespace hashlight::job {
namespace {

/// Whether every photo looks within 60° of the way that the home view does.
bool is_seen_from_one_side(const OpenModel& model) {
  const std::vector<Camera> views = model.photo_views();
  const Vec3d back = model.renderable().home_view().pose.rotation.z;
  return views.size() > 1 && std::ranges::all_of(views, [&](const Camera& view) {
           return dot(view.pose.rotation.z, back) > 0.5;
         });
}

}  // namespace

std::vector<Output> SavePage::outputs(const OpenModel& model) const {
  if (extension_of(file) != ".html" && extension_of(file) != ".htm") {
    fail("{}: is no name for a web page; end it in .html", file.string());
  }
  if (model.as<SplatModel>() == nullptr) model.check_can_become_splats();
  if (std::error_code missing; std::filesystem::equivalent(file, model.setup().snapshot, missing)) {
    fail(
        "{}: is the model that was opened, and would be replaced; choose another name for the page",
        file.string());
  }
  return {{file, "the page", Output::Kind::kSplats}};
}

Answer SavePage::run(const Context& context) const {
  const OpenModel& model = context.model;
  save_page(file, model.require<SplatModel>("be written as a page"),
            {page_title.empty() ? model.name() : page_title, background, tour,
             is_seen_from_one_side(model)});
  context.tell(fmt::format("wrote the page {}, {:.1f} MB", file.string(),
                           static_cast<double>(std::filesystem::file_size(file)) / 1e6));
  return file;
}

}  // namespace hashlight::job
