#include "viewer/state/controls.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "camera/sub_camera.h"
#include "core/fail.h"
#include "session/session.h"
#include "viewer/state/actions.h"
#include "viewer/state/documents.h"
#include "viewer/state/kept_work.h"

namespace hashlight::viewer {
namespace {

constexpr double kAutosaveSeconds = 300;
/// An error stays until it is closed.
constexpr double kNoticeSeconds = 8;
/// How far the camera and the settings in an autosave may lag behind.
constexpr double kKeptWorkSeconds = 2;

bool same_view(const ViewRequest& a, const ViewRequest& b) {
  const auto lens = [](const Intrinsics& in) {
    return std::tuple(in.width, in.height, in.fx, in.fy, in.cx, in.cy, in.lens.model);
  };
  return same_pose(a.camera.pose, b.camera.pose) &&
         lens(a.camera.intrinsics) == lens(b.camera.intrinsics) && a.options == b.options &&
         a.adapt_resolution == b.adapt_resolution && a.with_depth == b.with_depth &&
         a.photo.has_value() == b.photo.has_value();
}

float aspect_of(int width, int height) {
  return static_cast<float>(width) / static_cast<float>(height);
}

}  // namespace

CropBox unit_cube(const ModelSummary& model) {
  CropBox cube = model.bounds;
  cube.size = cube.size / model.framing.extent;
  return cube;
}

Controls::Controls(live::Mailbox& mailbox, Preferences remembered, const StartingControls& start)
    : work(mailbox),
      preferences(std::move(remembered)),
      render(start.render),
      background(start.background),
      scene_options(start.scene_options),
      with_optimizer(start.with_optimizer),
      picture(start.picture),
      video(start.video),
      geometry(start.geometry),
      splats(start.splats),
      asset{start.asset_budget},
      goal_seconds(start.goal_seconds),
      config(work.model().config) {
  meet_model(nullptr);
  meet_photos();
  if (splats.seconds == 0) splats.seconds = default_splat_seconds(work.model().device);
  // In the window, the path's own length decides which frames there are.
  video.seconds.reset();
  video.first_frame = 0;
  video.last_frame.reset();
  attempt([&] { restore_kept_work(*this, start); });
  if (render.aperture > 0) navigation.optics.aperture = render.aperture;
  if (render.aperture > 0 || render.focus_distance != RenderOptions{}.focus_distance) {
    navigation.focus_at(render.focus_distance);
  }
  if (!start.camera_path.empty()) hear(live::Event(event::PathFound{start.camera_path}));
}

bool Controls::receive_news() {
  const auto layout = [](const WorkerStatus& s) {
    return std::tuple(s.model, s.question, s.asset_in_question.get(), s.training, s.job.has_value(),
                      s.loading.has_value());
  };
  const WorkerStatus before = work.status();
  const std::vector<live::Event> events = work.refresh();
  if (work.status().model != before.model) fit_to_engine();
  if (work.model().serial != before.model->serial) {
    meet_model(before.model);
  } else if (work.model().frame != before.model->frame) {
    follow_frame(before.model->frame);
  } else if (work.model().setup.scene != before.model->setup.scene) {
    photos = {work.model().setup.scene, navigation, work.model().frame};
  }
  if (work.model().setup.scene != before.model->setup.scene) meet_photos();
  if (strip.is_shown && before.training && !work.status().training) score_photos(*this);
  for (const live::Event& event : events) hear(event);
  return !events.empty() || layout(before) != layout(work.status());
}

void Controls::animate(double seconds) {
  if (notice && !notice->is_error && notice->age.seconds() > kNoticeSeconds) notice.reset();
  if (page != Page::kPath) path.set_playing(false);
  if (page != Page::kEdit) edit_tools.take_up(EditTool::kNone);
  if (page != Page::kWorld) world.take_up(WorldTool::kNone);
  if (page != Page::kExport) preview.mesh.reset();
  path.advance(seconds);
  navigation.glide(preferences.smooth_camera ? seconds : std::numeric_limits<double>::infinity());
}

void Controls::end_step() {
  crop.commit(history);
  path.path.commit(history);
  views.commit(history);
  world.frame.commit(history);
  world.measurements.commit(history);
  if (kept_revision() != sent_kept_revision_ || since_kept_work_.seconds() > kKeptWorkSeconds) {
    send_kept_work();
  }
}

/// The step is recorded at once, so that an Undo which is pressed during the work follows it.
void Controls::edit_model(Edit edit) {
  work.edit(std::move(edit));
  history.record(ModelEdit{});
}

void Controls::take_step(History::Step& step, const Edit& in_session) {
  crop.take(step);
  path.path.take(step);
  views.take(step);
  world.frame.take(step);
  world.measurements.take(step);
  if (std::holds_alternative<ModelEdit>(step)) work.edit(in_session);
}

void Controls::pick_surface(const Camera& camera, Pick purpose) {
  pick_ = purpose;
  work.start(job::PickSurface{camera});
}

int Controls::kept_revision() const {
  return path.path.revision() + views.revision() + world.measurements.revision();
}

void Controls::send_kept_work(bool is_edit) {
  since_kept_work_ = {};
  const bool was_edited = std::exchange(sent_kept_revision_, kept_revision()) != kept_revision();
  attempt([&] {
    const std::string text = write_kept_work(*this);
    if (std::exchange(sent_kept_work_, text) == text) return;
    work.send(command::KeepWork{text, is_edit && was_edited, work.model().serial});
  });
}

void Controls::send_changes(int width, int height) {
  if (std::exchange(sent_crop_, crop.revision()) != crop.revision()) {
    work.edit(edit::Crop{crop->on ? std::optional(crop->box) : std::nullopt, /*undoable=*/false});
  }
  if (std::exchange(sent_frame_, world.frame.revision()) != world.frame.revision()) {
    work.edit(edit::Reframe{*world.frame});
  }
  if (std::exchange(sent_goal_seconds_, goal_seconds) != goal_seconds) {
    work.send(command::SetGoal{{.seconds = goal_seconds}});
  }
  if (std::exchange(sent_autosave_, preferences.autosave) != preferences.autosave) {
    work.send(command::SetAutosave{preferences.autosave ? std::optional(kAutosaveSeconds)
                                                        : std::nullopt});
  }
  if (std::exchange(sent_asset_, shown_asset()) != shown_asset()) {
    work.send(command::ShowAsset{sent_asset_});
  }
  if (shown_preview().is_alone()) return;
  const ViewRequest view = view_request(width, height);
  if (sent_view_ && same_view(view, *sent_view_)) return;
  sent_view_ = view;
  work.send(command::Look{view});
}

std::optional<float> Controls::picture_aspect() const {
  if (const auto frame = photos.compared()) {
    return aspect_of(frame->photo.width, frame->photo.height);
  }
  if (page == Page::kPath) return aspect_of(video.width, video.height);
  return lens() == LensModel::kPanorama ? std::optional(2.0F) : std::nullopt;
}

LensModel Controls::lens() const {
  if (preview.mesh) return LensModel::kPinhole;  // OpenGL has no other.
  return page == Page::kPath ? path.get().lens : navigation.optics.lens;
}

std::optional<live::AssetLook> Controls::shown_asset() const {
  if (page != Page::kAsset || !asset.is_shown || !work.status().asset) return std::nullopt;
  return asset.look;
}

RenderOptions Controls::options_for_export(int samples_per_pixel) const {
  RenderOptions options = render;
  options.samples_per_pixel = samples_per_pixel;
  options.snap_to_pixel_centers = samples_per_pixel == 1;
  if (options.mode == RenderMode::kNormals) options.step_scale *= kStepScaleForNormals;
  options.aperture = navigation.optics.aperture;
  options.focus_distance = static_cast<float>(navigation.keyframe().focus_distance);
  return options;
}

bool Controls::has_dialog() const {
  return chooser || show_shortcuts || world.asks_for_length() ||
         work.status().question != Question::kNone;
}

void Controls::tell(std::string text, bool is_error) { notice = {{std::move(text), is_error}}; }

void Controls::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    tell(explain(error), true);
  }
}

void Controls::meet_photos() {
  strip.unticked = work.model().left_out;
  strip.review(work.scene());
}

void Controls::remember(const std::vector<std::filesystem::path>& files) {
  const Preferences::Recent entry = preferences.remember(files);
  if (!entry.empty() && std::ranges::count(recent_entries, entry) == 0)
    recent_entries.push_back(entry);
}

void Controls::fit_to_engine() {
  config = work.model().config;
  sent_view_.reset();
  if (!action_for(render.mode).available(*this)) render.mode = RenderMode::kColor;
  if (work.model().is_mesh()) edit_tools.take_up(EditTool::kNone);
}

void Controls::meet_model(const std::shared_ptr<const ModelSummary>& before) {
  const ModelSummary& model = work.model();
  sent_view_.reset();
  sent_kept_work_.clear();
  history = {};
  for (std::size_t step = 0; step < work.status().steps_to_undo; ++step)
    history.record(ModelEdit{});
  preview.mesh.reset();
  render.layer = render.neuron = 0;
  recent_entries.clear();
  if (!work.status().is_untouched_demo) remember(files_of(model));
  strip.scores.clear();
  strip.review(work.scene());

  if (before && model.setup.scene && model.setup.scene == before->setup.scene) {
    // Training starts over; the view, the path and the crop box still fit.
    sent_crop_ = crop->on ? -1 : crop.revision();
    return;
  }
  if (before) rescue_camera_path(*this, *before);
  if (notice && notice->is_error) notice.reset();
  if (const Scene* scene = work.scene(); scene != nullptr && !scene->warnings.empty()) {
    tell(fmt::format("{}", fmt::join(scene->warnings, "\n")), /*is_error=*/true);
  }
  navigation = {model.home_view, model.framing};
  photos = {model.setup.scene, navigation, model.frame};
  path = PathEditor(navigation);
  crop =
      Undoable<Crop>({model.first_crop.has_value(), model.first_crop.value_or(unit_cube(model))});
  sent_crop_ = crop.revision();
  views = Undoable<std::vector<NamedView>>();
  world = World();
  world.frame = Undoable(model.frame);
  sent_frame_ = sent_kept_revision_ = 0;
  if (before) attempt([&] { restore_kept_work(*this, {}); });
}

void Controls::follow_frame(const WorldFrame& before) {
  const ModelSummary& model = work.model();
  const Similarity move = model.frame.from_dataset * inverse(before.from_dataset);
  navigation.follow(move);
  if (model.frame.is_level || before.is_level) navigation.set_up(model.framing.up);
  photos = {model.setup.scene, navigation, model.frame};
  crop.follow(move);
  path.path.follow(move);
  views.follow(move);
  world.measurements.follow(move);
  history.follow(move);
  world.clicks.clear();
  preview.mesh.reset();
  if (crop->on) sent_crop_ = -1;  // One that was sent meanwhile was still in the old frame.
}

void Controls::hear(const live::Event& event) {
  if (const auto* news = std::get_if<event::Notice>(&event)) tell(news->text, news->is_error);
  if (const auto* done = std::get_if<event::Done>(&event)) hear(done->answer);
  if (const auto* saved = std::get_if<event::Saved>(&event)) {
    remember({saved->file, saved->scene});
    wants_thumbnail = true;
    path.mark_saved();
  }
  if (const auto* light = std::get_if<event::EnvironmentFound>(&event)) {
    page = Page::kAsset;
    asset.is_shown = true;
    asset.look.map = live::AssetMap::kLit;
    asset.look.environment = light->map;
  }
  if (const auto* found = std::get_if<event::PathFound>(&event)) {
    attempt([&] { open_camera_path(*this, found->file); });
  }
}

void Controls::hear(const job::Answer& answer) {
  if (const auto* mesh = std::get_if<std::shared_ptr<const Mesh>>(&answer)) {
    page = Page::kExport;
    preview.mesh = *mesh;
  }
  if (const auto* scores = std::get_if<job::PhotoScores>(&answer)) {
    strip.scores = *scores;
    strip.review(work.scene());
  }
  if (const auto* frame = std::get_if<WorldFrame>(&answer)) world.frame.edit() = *frame;
  if (const auto* planned = std::get_if<CameraPath>(&answer)) {
    page = Page::kPath;
    path.replace(*planned);
    path.seek(0);
  }
  const auto* const point = std::get_if<Vec3d>(&answer);
  if (point == nullptr) return;
  if (pick_ == Pick::kWorld) return add_world_click(*this, *point);
  if (pick_ == Pick::kFocus) {
    const Pose& pose = navigation.pose();
    return navigation.focus_at(std::abs(dot(pose.position - *point, pose.rotation.z)));
  }
  navigation.aim_at(*point);
  navigation.optics.autofocus = true;
}

ViewRequest Controls::view_request(int width, int height) const {
  ViewRequest view{navigation.camera(width, height, lens()),
                   options_for_export(preferences.samples_at_rest), preferences.adapt_resolution,
                   shows_marks || preview.mesh != nullptr};
  if (const auto frame = photos.compared()) {
    // As the photo was taken: with its lens, and without the user's changes to the picture.
    view.camera = resized(photos.camera_of(*frame), width, height);
    view.photo = frame->camera;
    view.with_depth = false;
    view.options.mode = RenderMode::kColor;
    view.options.step_scale = render.step_scale;
    view.options.aperture = view.options.exposure = 0;
    view.options.tone_curve = ToneCurve::kNone;
  }
  return view;
}

}  // namespace hashlight::viewer
