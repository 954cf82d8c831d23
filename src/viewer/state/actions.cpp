#include "viewer/state/actions.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "viewer/state/documents.h"
#include "viewer/state/exports.h"
#include "viewer/state/geometry.h"
#include "viewer/state/needs.h"
#include "viewer/state/splats.h"

namespace hashlight::viewer {
namespace {

// The digits are instant-ngp's.
constexpr Choice<RenderMode> kRenderModes[] = {
    {RenderMode::kColor, "Colour", "The scene as the photos saw it.", "2"},
    {RenderMode::kDepth, "Depth", "How far the surface is: bright is near.", "5"},
    {RenderMode::kNormals, "Normals", "Which way the surface faces: x, y and z as colours.", "3"},
    {RenderMode::kPositions, "Positions", "Where the surface is: x, y and z as colours.", "4"},
    {RenderMode::kOpacity, "Opacity", "How much light each ray loses. Shows fog and holes.", "1"},
    {RenderMode::kCost, "Cost", "How many samples each ray takes: bright is many.", "7"},
    {RenderMode::kSlice, "Slice", "A cut through the scene. Drag with the right button to move it.",
     "8"},
    {RenderMode::kOccupancy, "Occupancy", "The cells in which rays look for anything.", "6"},
    {RenderMode::kActivation, "Neuron", "One neuron's value: orange above 0, blue below.", "9"}};

constexpr Choice<Page> kPages[] = {
    {Page::kTrain, "Train", "How training is going, and its settings.", "Ctrl+1"},
    {Page::kView, "View", "What the picture shows.", "Ctrl+2"},
    {Page::kCamera, "Camera", "Moving about, the lens, and the photos.", "Ctrl+3"},
    {Page::kEdit, "Edit", "Erase or crop away what you do not want.", "Ctrl+4"},
    {Page::kPath, "Video", "Lay a camera path and film it.", "Ctrl+5"},
    {Page::kExport, "Export", "Save the model, pictures and more.", "Ctrl+6"},
    {Page::kWorld, "World", "Level, scale and measure the scene.", "Ctrl+7"}};

const char* needs_keys(const Controls& c) {
  return unless(c.path.count() > 0, "The camera path has no keys.");
}
const char* needs_path_page(const Controls& c) {
  return unless(c.page == Page::kPath, "Keys are edited on the Video panel.");
}
const char* needs_two_keys(const Controls& c) {
  return unless(c.path.count() > 1, "This takes a camera path of two keys or more.");
}
const char* needs_neuron_mode(const Controls& c) {
  return unless(c.render.mode == RenderMode::kActivation && !c.work.model().layer_sizes.empty(),
                "The view shows no neuron.");
}
const char* needs_instant_ngp_form(const Controls& c) {
  const std::string& obstacle = c.work.model().instant_ngp_obstacle;
  return unless(obstacle.empty(), obstacle.c_str());
}
/// A volume is previewed as a slice of the field.
const char* needs_previewable_geometry(const Controls& c) {
  return c.geometry.kind == GeometryKind::kVolume ? needs_shown_field(c) : needs_field(c);
}
/// A model without photos goes looking for them.
const char* needs_photos_or_none(const Controls& c) {
  return c.work.scene() != nullptr ? needs_training_photos(c) : needs_no_mesh(c);
}
const char* needs_named_views(const Controls& c) {
  return unless(!c.views->empty(), "No view has been kept.");
}
const char* needs_own_frame(const Controls& c) {
  return unless(*c.world.frame != WorldFrame{}, "The scene is neither levelled nor scaled.");
}
const char* needs_held_out_photos(const Controls& c) {
  return unless(c.work.model().held_out_photos > 0, "No photos are held out.");
}
constexpr auto kNeedsEditableKeys = needs_all<needs_keys, needs_path_page>;

/// `flag` leads from the controls, const or not, to a bool.
template <typename Flag>
Action toggle_action(const char* id, const char* label, const char* key, Flag flag) {
  return {id,      label,
          key,     [=](Controls& c) { flag(c) = !flag(c); },
          nullptr, [=](const Controls& c) { return flag(c); }};
}

template <typename Place, typename T>
Action choice_action(std::string id, const Choice<T>& choice, std::string label, Place place) {
  return {std::move(id), std::move(label),
          choice.key,    [=](Controls& c) { place(c) = choice.value; },
          nullptr,       [=](const Controls& c) { return place(c) == choice.value; }};
}

template <typename Enum>
std::string numbered_id(const char* group, Enum value) {
  return fmt::format("{}.{}", group, static_cast<int>(value));
}

void step_neuron(Controls& c, int layers, int neurons) {
  const std::vector<int>& sizes = c.work.model().layer_sizes;
  const auto wrap = [](int index, int count) { return (index + count) % count; };
  c.render.layer = wrap(c.render.layer + layers, static_cast<int>(sizes.size()));
  c.render.neuron = wrap(c.render.neuron + neurons, sizes[c.render.layer]);
}

void step_exposure(Controls& c, float stops) {
  c.render.exposure = std::clamp(c.render.exposure + stops, -8.0F, 8.0F);
}

void add_named_view(Controls& c) {
  c.page = Page::kCamera;
  NamedView view{fmt::format("View {}", c.views->size() + 1), c.navigation.keyframe()};
  c.views.edit().push_back(std::move(view));
}

/// From anywhere else, the next view is the first.
void go_to_next_named_view(Controls& c) {
  const auto is_here = [&](const NamedView& view) {
    return same_pose(view.camera.pose, c.navigation.pose());
  };
  const auto next = std::find_if(c.views->rbegin(), c.views->rend(), is_here).base();
  c.navigation.go_to((next != c.views->end() ? *next : c.views->front()).camera);
}

void step_pace(Controls& c, float notches) {
  Navigation& navigation = c.navigation;
  if (!navigation.flying) return navigation.zoom(notches);
  navigation.speed = std::clamp(navigation.speed * std::pow(1.5F, notches), 0.01F, 20.0F);
}

Menu file_menu() {
  return {"File",
          {{{"file.open", "Open…", "Ctrl+O", choose_and_open},
            {"file.reload", "Reload", "Ctrl+R",
             [](Controls& c) { open_files(c, files_of(c.work.model())); }}},
           {{"file.save", "Save", "Ctrl+S", save_model, needs_no_mesh},
            {"file.save_as", "Save as…", "Ctrl+Shift+S", save_model_as, needs_no_mesh}},
           {{"export.picture", "Export a picture…", "F12", export_picture},
            {"export.depth", "Export depth…", "", export_depth},
            {"export.normals", "Export normals…", "", export_normals},
            {"export.video", "Export a video…", "Ctrl+E", export_video, needs_two_keys},
            {"export.cameras", "Export the cameras…", "", export_cameras, needs_scene},
            {"export.instant_ngp", "Export for instant-ngp…", "", export_for_instant_ngp,
             needs_all<needs_field, needs_instant_ngp_form>}},
           {{"export.preview", "Preview the geometry", "M", toggle_geometry_preview,
             needs_all<needs_previewable_geometry, needs_no_job>, previews_geometry},
            {"export.geometry", "Export geometry…", "Ctrl+M", export_geometry, needs_field},
            {"export.splats", "Export splats…", "Ctrl+Shift+G", export_splats, needs_splats},
            {"export.page", "Share as a web page…", "", share_page, needs_splats}},
           {{"file.quit", "Quit", "Ctrl+Q", quit}}}};
}

Menu edit_menu() {
  const auto gizmo = [](const char* id, const Choice<GizmoMode>& choice) {
    return choice_action(
        id, choice, choice.label, [](auto& c) -> auto& { return c.gizmo_mode; });
  };
  return {"Edit",
          {{{"edit.undo", "Undo", "Ctrl+Z", [](Controls& c) { c.undo(); },
             [](const Controls& c) {
               return unless(c.history.can_undo(), "There is nothing to undo.");
             }},
            {"edit.redo", "Redo", "Ctrl+Shift+Z", [](Controls& c) { c.redo(); },
             [](const Controls& c) {
               return unless(c.history.can_redo(), "There is nothing to redo.");
             }}},
           {{"edit.remove_floaters", "Remove floaters", "Ctrl+F",
             [](Controls& c) { c.erase(edit::EraseFloaters{c.floaters}); },
             needs_all<needs_field, needs_no_job>},
            {"edit.eraser", "Eraser", "Shift+X",
             [](Controls& c) {
               c.eraser.on = !c.eraser.on;
               c.page = Page::kEdit;
             },
             needs_no_mesh, [](const Controls& c) { return c.eraser.on; }}},
           {{"edit.crop", "Crop to a box", "B",
             [](Controls& c) {
               c.crop.edit().on = !c.crop->on;
               if (!c.crop->on) return;
               c.page = Page::kEdit;
               c.eraser.on = false;
             },
             nullptr, [](const Controls& c) { return c.crop->on; }},
            gizmo("edit.handles_move", {GizmoMode::kMove, "Handles move", "", "Z"}),
            gizmo("edit.handles_turn", {GizmoMode::kTurn, "Handles turn", "", "X"})}}};
}

Menu world_menu() {
  const auto tool = [](const char* id, const char* label, const char* key, WorldTool which) {
    return Action{id,      label,
                  key,     [=](Controls& c) { toggle_world_tool(c, which); },
                  nullptr, [=](const Controls& c) { return c.world.tool == which; }};
  };
  return {"World",
          {{{"world.level", "Level", "L",
             [](Controls& c) {
               c.page = Page::kWorld;
               c.work.start(job::FindLevel{});
             },
             needs_no_job},
            tool("world.ground", "Level on three points", "Shift+L", WorldTool::kGround),
            tool("world.handles", "Move the origin", "Ctrl+L", WorldTool::kHandles),
            tool("world.scale", "Set the scale", "U", WorldTool::kScale),
            {"world.reset", "Use the dataset's frame", "",
             [](Controls& c) { c.world.frame.edit() = {}; }, needs_own_frame}},
           {tool("world.measure", "Measure", "Shift+M", WorldTool::kMeasure)},
           {toggle_action(
               "world.grid", "Show on every page", "H",
               [](auto& c) -> auto& { return c.preferences.show_grid; })}}};
}

Menu training_menu() {
  return {"Training",
          {{{"training.toggle", "Train", "T", toggle_training, needs_photos_or_none,
             [](const Controls& c) { return c.work.status().training; }},
            {"training.restart", "Start over", "R",
             [](Controls& c) { c.work.send(command::Restart{}); }, needs_training_photos},
            {"training.score", "Score the held-out photos", "", score_held_out_photos,
             needs_held_out_photos}},
           {{"training.make_splats", "Make splats", "Ctrl+G", make_splats,
             needs_all<needs_field, needs_training_photos, needs_no_job>},
            {"training.show_splats", "Show the splats", "Shift+G", toggle_splats,
             needs_all<needs_splats, needs_field>,
             [](const Controls& c) { return c.work.model().shows_splats; }}}}};
}

Menu view_menu() {
  std::vector<Action> modes;
  for (const auto& mode : kRenderModes) {
    modes.push_back(choice_action(
        numbered_id("view.mode", mode.value), mode, mode.label,
        [](auto& c) -> auto& { return c.render.mode; }));
    if (live::only_a_field_has(mode.value)) modes.back().need = needs_shown_field;
  }
  return {"View",
          {modes,
           {{"view.next_neuron", "Next neuron", ".", [](Controls& c) { step_neuron(c, 0, 1); },
             needs_neuron_mode},
            {"view.previous_neuron", "Previous neuron", ",",
             [](Controls& c) { step_neuron(c, 0, -1); }, needs_neuron_mode},
            {"view.next_layer", "Next layer", "Shift+.", [](Controls& c) { step_neuron(c, 1, 0); },
             needs_neuron_mode}},
           {{"view.brighter", "Brighter", "E", [](Controls& c) { step_exposure(c, 0.5F); }},
            {"view.darker", "Darker", "Shift+E", [](Controls& c) { step_exposure(c, -0.5F); }}},
           {toggle_action(
               "view.cameras", "Show the cameras", "V",
               [](auto& c) -> auto& { return c.preferences.show_cameras; })}}};
}

Menu camera_menu() {
  const auto compare = [](const char* id, const char* label, const char* key, PhotoView view) {
    return Action{id,          label,
                  key,         [=](Controls& c) { c.photos.toggle(view); },
                  needs_scene, [=](const Controls& c) { return c.photos.view() == view; }};
  };
  return {
      "Camera",
      {{{"camera.reset", "Reset the view", "Shift+R", [](Controls& c) { c.navigation.go_home(); }},
        toggle_action(
            "camera.fly", "Fly", "F", [](auto& c) -> auto& { return c.navigation.flying; }),
        {"camera.closer", "Closer, or fly faster", "+", [](Controls& c) { step_pace(c, 1); }},
        {"camera.further", "Further, or fly slower", "-", [](Controls& c) { step_pace(c, -1); }}},
       {{"camera.add_view", "Keep this view", "N", add_named_view},
        {"camera.next_view", "Next kept view", "Shift+N", go_to_next_named_view,
         needs_named_views}},
       {{"photo.next", "Next photo", "]", [](Controls& c) { c.photos.step(1); }, needs_scene},
        {"photo.previous", "Previous photo", "[", [](Controls& c) { c.photos.step(-1); },
         needs_scene},
        {"photo.first", "First photo", "Shift+[", [](Controls& c) { c.photos.go_to(0); },
         needs_scene},
        {"photo.last", "Last photo", "Shift+]", [](Controls& c) { c.photos.go_to(-1); },
         needs_scene}},
       {compare("photo.compare", "Compare with the photo", "G", PhotoView::kWipe),
        compare("photo.error", "Show the error", "O", PhotoView::kError)}}};
}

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
        {"path.automatic", "Make a path that suits the photos", "Shift+P",
         [](Controls& c) { c.work.start(job::PlanPath{1.0 * c.video.width / c.video.height}); },
         needs_no_job},
        {"path.orbit", "Make an orbit", "Shift+O",
         on_path_page([](PathEditor& p) { p.make_orbit(); })},
        {"path.clear", "Clear the path", "", [](Controls& c) { c.path.replace({}); }, needs_keys}},
       {{"path.open", "Open a path…", "", choose_and_open_camera_path},
        {"path.save", "Save the path…", "Ctrl+K", save_camera_path_as, needs_keys}}}};
}

Menu window_menu() {
  std::vector<Action> tabs;
  for (const auto& page : kPages) {
    tabs.push_back(choice_action(
        numbered_id("window.page", page.value), page, page.label + std::string(" panel"),
        [](auto& c) -> auto& { return c.page; }));
  }
  const auto zoom = [](float by) {
    return [=](Controls& c) {
      c.preferences.zoom = std::clamp(c.preferences.zoom + by, Preferences::kSmallestZoom,
                                      Preferences::kLargestZoom);
    };
  };
  return {"Window",
          {tabs,
           {toggle_action(
                "window.panels", "Show the panels", "Tab",
                [](auto& c) -> auto& { return c.show_panels; }),
            {"window.larger_text", "Larger text", "Ctrl++", zoom(0.125F)},
            {"window.smaller_text", "Smaller text", "Ctrl+-", zoom(-0.125F)}}}};
}

template <typename Matches>
const Action* find_action(Matches matches) {
  for (const Menu& menu : menus()) {
    for (const std::vector<Action>& group : menu.groups) {
      const auto found = std::ranges::find_if(group, matches);
      if (found != group.end()) return &*found;
    }
  }
  return nullptr;
}

}  // namespace

void Action::perform(Controls& controls) const {
  controls.attempt([&] { run(controls); });
  controls.end_step();
}

const std::vector<Menu>& menus() {
  static const std::vector<Menu> all{
      file_menu(),
      edit_menu(),
      world_menu(),
      training_menu(),
      view_menu(),
      camera_menu(),
      path_menu(),
      window_menu(),
      {"Help",
       {{{"help.keys", "Mouse and keys", "F1", [](Controls& c) { c.show_shortcuts = true; }}}}}};
  return all;
}

const Action& action_by_id(std::string_view id) {
  const Action* const action = find_action([&](const Action& one) { return one.id == id; });
  if (action == nullptr) throw std::logic_error("there is no action " + std::string(id));
  return *action;
}

void obey_keys(Controls& controls, bool typing) {
  for (const std::string& pressed : std::exchange(controls.input.keys, {})) {
    const std::string key = pressed == "`" ? "Tab" : pressed;
    if (key != "Ctrl+Q" && (controls.has_dialog() || (typing && key != "Ctrl+S"))) {
      controls.input.keys.push_back(pressed);
      continue;
    }
    if (key == "Esc") {
      controls.notice.reset();
      controls.world.take_up(WorldTool::kNone);
    }
    const Action* const action = find_action([&](const Action& one) { return one.key == key; });
    if (action != nullptr && action->available(controls)) action->perform(controls);
  }
}

bool fit_neuron(RenderOptions& render, std::span<const int> layer_sizes) {
  if (layer_sizes.empty()) return false;
  render.layer = std::clamp(render.layer, 0, static_cast<int>(layer_sizes.size()) - 1);
  render.neuron = std::clamp(render.neuron, 0, layer_sizes[render.layer] - 1);
  return true;
}

std::span<const Choice<RenderMode>> render_modes() { return kRenderModes; }
const Action& action_for(RenderMode mode) { return action_by_id(numbered_id("view.mode", mode)); }
std::span<const Choice<Page>> pages() { return kPages; }

}  // namespace hashlight::viewer
