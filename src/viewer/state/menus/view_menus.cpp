#include <fmt/format.h>
#include <algorithm>
#include "viewer/state/menus/menus.h"
#include "viewer/state/needs.h"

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
    {Page::kEdit, "Edit", "Select, erase or crop away what you do not want.", "Ctrl+4"},
    {Page::kPath, "Video", "Lay a camera path and film it.", "Ctrl+5"},
    {Page::kExport, "Export", "Save the model, pictures and more.", "Ctrl+6"},
    {Page::kWorld, "World", "Level, scale and measure the scene.", "Ctrl+7"},
    {Page::kAsset, "Asset", "Fit materials and light, for a mesh that can be relit.", "Ctrl+8"}};

const char* needs_neuron_mode(const Controls& c) {
  return unless(c.render.mode == RenderMode::kActivation && !c.work.model().layer_sizes.empty(),
                "The view shows no neuron.");
}

const char* needs_named_views(const Controls& c) {
  return unless(!c.views->empty(), "No view has been bookmarked.");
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

}  // namespace

Menu view_menu() {
  std::vector<Action> modes;
  for (const auto& mode : kRenderModes) {
    modes.push_back(choice_action(
        numbered_id("view.mode", mode.value), mode, mode.label,
        [](auto& c) -> auto& { return c.render.mode; }));
    if (live::only_a_field_has(mode.value)) modes.back().need = needs_shown_field;
  }
  Action cameras = toggle_action(
      "view.cameras", "Show the cameras", "V",
      [](auto& c) -> auto& { return c.preferences.show_cameras; });
  cameras.need = needs_scene;
  return {"View",
          {modes,
           {{"view.next_neuron", "Next neuron", ".", [](Controls& c) { step_neuron(c, 0, 1); },
             needs_neuron_mode},
            {"view.previous_neuron", "Previous neuron", ",",
             [](Controls& c) { step_neuron(c, 0, -1); }, needs_neuron_mode},
            {"view.next_layer", "Next layer", "Shift+.", [](Controls& c) { step_neuron(c, 1, 0); },
             needs_neuron_mode}},
           {{"view.brighter", "Brighter", "E", [](Controls& c) { step_exposure(c, 0.5F); },
             needs_true_colors},
            {"view.darker", "Darker", "Shift+E", [](Controls& c) { step_exposure(c, -0.5F); },
             needs_true_colors}},
           {cameras}}};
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
       {{"camera.add_view", "Bookmark this view", "N", add_named_view},
        {"camera.next_view", "Next bookmark", "Shift+N", go_to_next_named_view, needs_named_views}},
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
            {"window.smaller_text", "Smaller text", "Ctrl+-", zoom(-0.125F)}},
           {toggle_action(
               "window.desktop_dialogs", "Use the desktop's file dialog", "",
               [](auto& c) -> auto& { return c.preferences.desktop_dialogs; })}}};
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
