#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "hashlight/cleanup.h"
#include "hashlight/meshing.h"
#include "hashlight/video.h"
#include "session/live/worker_link.h"
#include "viewer/display/input.h"
#include "viewer/live.h"
#include "viewer/state/edit_tools.h"
#include "viewer/state/file_chooser.h"
#include "viewer/state/path_editor.h"
#include "viewer/state/photo_browser.h"
#include "viewer/state/photo_strip.h"
#include "viewer/state/preferences.h"
#include "viewer/state/world.h"

namespace hashlight::viewer {

/// What the side panel shows, which also decides what the mouse can grab.
enum class Page : std::uint8_t { kTrain, kView, kCamera, kEdit, kPath, kExport, kWorld, kAsset };

enum class GizmoMode : std::uint8_t { kMove, kTurn };

/// What a click on the surface is for.
enum class Pick : std::uint8_t { kFocus, kAim, kWorld };

struct PictureSettings {
  int width = 1920, height = 1080;
  int samples_per_pixel = 8;
  bool transparent = false;
};

/// A mesh or a point cloud, which the window draws itself.
struct Preview {
  std::shared_ptr<const Mesh> mesh;  ///< Null shows only the model.
  MeshLook look = MeshLook::kColor;
  bool with_model = false;  ///< Else it takes the model's place.

  bool is_alone() const { return mesh && !with_model; }
};

enum class GeometryKind : std::uint8_t { kMesh, kPoints, kVolume };

struct GeometrySettings {
  MeshOptions mesh;  ///< Its surface is also that of the points.
  int max_points = PointOptions{}.max_points;
  int volume_resolution = 256;
  GeometryKind kind = GeometryKind::kMesh;
};

struct SplatChoices {
  int max_splats = 0;  ///< 0 leaves it to the photos' detail.
  double seconds = 0;  ///< Of each fit. 0 at the start takes the device's default.
  SplatFrame frame = SplatFrame::kUpright;

  Budget budget() const { return {.seconds = seconds}; }
};

struct AssetChoices {
  Budget budget;         ///< Of the fit.
  bool is_shown = true;  ///< On its page.
  live::AssetLook look;
};

struct ShownNotice : event::Notice {
  Stopwatch age;
};

/// What the command line sets about the interface.
struct StartingControls {
  RenderOptions render = kFastRender;
  Vec3 background;
  SceneOptions scene_options;
  bool with_optimizer = true;
  PictureSettings picture;
  VideoOptions video;
  GeometrySettings geometry;
  SplatChoices splats;
  double goal_seconds = 0;  ///< As the worker has it; 0 for none.
  std::filesystem::path camera_path;
  Budget asset_budget;
};

/// All of the interface's state, as plain parts that panels, tools and actions read and change.
/// Once a frame, `send_changes` passes on to the worker what it has to know.
class Controls {
 public:
  Controls(live::Mailbox& mailbox, Preferences remembered, const StartingControls& start);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;

  /// Takes in the worker's news. Returns whether the layout may have changed.
  bool receive_news();
  /// Lets `seconds` pass for whatever moves by itself.
  void animate(double seconds);
  bool animating() const { return path.playing() || navigation.gliding(); }
  /// Makes the edits since the last call a step of the history.
  void end_step();
  /// Erases or selects, as one step of the history.
  void edit_model(Edit edit);
  void undo() { take_step(history.undo(), edit::Undo{}); }
  void redo() { take_step(history.redo(), edit::Redo{}); }
  /// Looks for the surface that a camera of one pixel sees, and uses it if there is one.
  void pick_surface(const Camera& camera, Pick purpose);
  /// Tells the worker what the model's snapshots are to keep of this state. Changes to the path,
  /// the views and the measurements leave the model unsaved, unless they are no `is_edit`.
  void send_kept_work(bool is_edit = true);
  /// The picture has this size in pixels.
  void send_changes(int width, int height);

  /// The width over the height that the picture must have, if it cannot fill the view.
  std::optional<float> picture_aspect() const;
  LensModel lens() const;
  /// `preview`, unless a photo is being compared.
  Preview shown_preview() const { return photos.compared() ? Preview{} : preview; }
  /// Nothing unless the asset is in the model's place.
  std::optional<live::AssetLook> shown_asset() const;
  /// `render` with the camera's focus, and with the samples of a picture to keep.
  RenderOptions options_for_export(int samples_per_pixel) const;
  bool has_dialog() const;

  void tell(std::string text, bool is_error = false);
  /// Calls `action`, and tells the user if it throws.
  void attempt(const std::function<void()>& action);

  live::WorkerLink work;
  Preferences preferences;
  Input input;

  // Layout.
  Page page = Page::kTrain;
  bool show_panels = true;
  bool show_shortcuts = false;
  bool shows_marks = false;      ///< The tools have drawn something that the model should hide.
  bool wants_thumbnail = false;  ///< The next frame is to be kept, for each of `recent_entries`.
  std::optional<ShownNotice> notice;
  std::optional<FileChooser> chooser;
  std::filesystem::path folder = ".";  ///< Where the next chooser starts.

  // Settings that outlast a model.
  RenderOptions render;
  Vec3 background;
  bool show_bounds = false;
  GizmoMode gizmo_mode = GizmoMode::kMove;
  SceneOptions scene_options;
  bool with_optimizer;
  PictureSettings picture;
  VideoOptions video;
  GeometrySettings geometry;
  SplatChoices splats;
  AssetChoices asset;
  double goal_seconds;
  FloaterOptions floaters;
  EditTools edit_tools;

  // These start anew with each scene.
  Navigation navigation;
  PhotoBrowser photos{nullptr, navigation};
  PhotoStrip strip;
  std::vector<Preferences::Recent> recent_entries;  ///< Those that open this model.
  PathEditor path{navigation};
  Undoable<Crop> crop;
  Undoable<std::vector<NamedView>> views;
  World world;
  History history;
  Preview preview;  ///< Of `geometry`. It lasts while the Export page shows.
  std::map<std::string, std::string> config;  ///< The model's, and the edit that is under way.

 private:
  void meet_model(const std::shared_ptr<const ModelSummary>& before);
  void meet_photos();
  void remember(const std::vector<std::filesystem::path>& files);
  void fit_to_engine();
  void follow_frame(const WorldFrame& before);
  /// Goes up with every edit that only the kept work would save.
  int kept_revision() const;
  void hear(const live::Event& event);
  void hear(const job::Answer& answer);
  void take_step(History::Step& step, const Edit& in_session);
  ViewRequest view_request(int width, int height) const;

  std::optional<ViewRequest> sent_view_;
  std::optional<live::AssetLook> sent_asset_;
  int sent_crop_ = 0, sent_frame_ = 0, sent_kept_revision_ = 0;
  double sent_goal_seconds_ = goal_seconds;
  std::string sent_kept_work_;
  Stopwatch since_kept_work_;
  Pick pick_ = Pick::kFocus;
  std::optional<bool> sent_autosave_;
};

/// Normals come from differences of depth, in which steps of the usual length show as terraces.
inline constexpr float kStepScaleForNormals = 0.25F;

/// The part of the model that has the most detail.
CropBox unit_cube(const ModelSummary& model);
inline double shortest_crop_side(const ModelSummary& model) { return 0.005 / model.framing.scale; }

}  // namespace hashlight::viewer
