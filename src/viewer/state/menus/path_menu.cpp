#include "viewer/state/documents.h"
#include "viewer/state/menus/menus.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

const char* needs_keys(const Controls& c) {
  return unless(c.path.count() > 0, "The camera path has no keys.");
}

const char* needs_path_page(const Controls& c) {
  return unless(c.page == Page::kPath, "Keys are edited on the Video panel.");
}

constexpr auto kNeedsEditableKeys = needs_all<needs_keys, needs_path_page>;

}  // namespace

Menu path_menu() {
  const auto on_path_page = [](void (*edit)(PathEditor&)) {
    return [=](Controls& c) {
      c.page = Page::kPath;
      edit(c.path);
    };
  };
  return {
      "Path",
      {{{"path.add_key", "Add a key", "K", on_path_page([](PathEditor& p) { p.add_key(); })},
        {"path.set_key", "Set the key to this view", "Shift+K",
         [](Controls& c) { c.path.set_key_to_view(); }, kNeedsEditableKeys},
        {"path.split", "Split at the playhead", "", [](Controls& c) { c.path.split(); },
         needs_two_keys},
        {"path.remove_key", "Remove the key", "Del", [](Controls& c) { c.path.remove_key(); },
         kNeedsEditableKeys},
        {"path.next_key", "Next key", "Right",
         [](Controls& c) { c.path.go_to_key(c.path.selected() + 1); }, kNeedsEditableKeys},
        {"path.previous_key", "Previous key", "Left",
         [](Controls& c) { c.path.go_to_key(c.path.selected() - 1); }, kNeedsEditableKeys}},
       {{"path.play", "Play", "P", on_path_page([](PathEditor& p) { p.set_playing(!p.playing()); }),
         needs_two_keys, [](const Controls& c) { return c.path.playing(); }},
        {"path.automatic", "Make an automatic path", "Shift+P",
         [](Controls& c) { c.work.start(job::PlanPath{1.0 * c.video.width / c.video.height}); },
         needs_no_job},
        {"path.orbit", "Make an orbit", "Shift+O",
         on_path_page([](PathEditor& p) { p.make_orbit(); })},
        {"path.clear", "Clear the path", "", [](Controls& c) { c.path.replace({}); }, needs_keys}},
       {{"path.open", "Open a path…", "", choose_and_open_camera_path},
        {"path.save", "Save the path…", "Ctrl+K", save_camera_path_as, needs_keys}}}};
}

}  // namespace hashlight::viewer
