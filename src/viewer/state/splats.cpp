#include "viewer/state/splats.h"

#include "core/file.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {

void make_splats(Controls& controls) {
  controls.page = Page::kTrain;
  controls.work.send(command::MakeSplats{controls.splats.max_splats, controls.splats.budget()});
}

void toggle_splats(Controls& controls) {
  controls.work.send(command::ShowSplats{!controls.work.model().shows_splats});
}

void toggle_training(Controls& controls) {
  if (controls.work.scene() == nullptr) return train_on_noted_photos(controls);
  controls.work.send(command::Train{!controls.work.status().training, controls.splats.budget()});
}

void export_splats(Controls& controls) {
  const auto accept = [&controls](const std::filesystem::path& file) {
    check_splat_name(file);
    check_writable(file);
    controls.work.start(job::SaveSplats{file, controls.splats.frame});
  };
  choose_file(controls, {.title = "Export splats",
                         .hint = "Most programs read .ply. As .spz they take a tenth of the room. "
                                 "There are also .glb and .splat.",
                         .extensions = {".ply", ".spz", ".glb", ".splat"},
                         .suggestion = controls.work.model().name + "-splats.ply",
                         .accept = accept});
}

void share_page(Controls& controls) {
  const auto accept = [&controls](const std::filesystem::path& file) {
    check_writable(file);
    controls.work.start(job::SavePage{
        .file = file, .background = controls.background, .tour = controls.path.get()});
  };
  choose_file(controls,
              {.title = "Share as a web page",
               .hint = "One file that opens in any browser, with the camera path as its tour.",
               .extensions = {".html"},
               .suggestion = controls.work.model().name + ".html",
               .accept = accept});
}

}  // namespace hashlight::viewer
