// All that passes between the interface and the worker: commands one way, a status and events the
// other.
#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/stopwatch.h"
#include "hashlight/mesh.h"
#include "session/edit.h"
#include "session/job.h"
#include "session/left_out.h"
#include "session/live/asset_look.h"
#include "session/live/task_watch.h"
#include "session/photo_source.h"
#include "session/selected.h"

namespace hashlight::live {

/// What the user wants to see.
struct ViewRequest {
  Camera camera;          ///< Of the size that the view has on screen.
  RenderOptions options;  ///< Its samples a pixel are those of the picture at rest.
  bool adapt_resolution = true;
  bool with_depth = false;  ///< Something is drawn into the picture, which the model should hide.
  /// Given when `camera` is a photo's: that as loaded. Frames follow its refinement.
  std::optional<Camera> photo;
};

inline bool only_a_field_has(RenderMode mode) {
  return mode == RenderMode::kCost || mode == RenderMode::kSlice ||
         mode == RenderMode::kOccupancy || mode == RenderMode::kActivation;
}

namespace command {

struct Look {
  ViewRequest view;
  Stopwatch age;
};
struct Train {
  bool on;
  /// Splats sharpen as their time runs out, so they get this budget once their last one is spent.
  Budget splat_budget;
};
/// Adds this time to the budget, and trains.
struct Extend {
  double seconds = 0;
};
/// The budget of a field whenever it starts to train. The one that is open gets it from now.
struct SetGoal {
  Budget budget;
};
/// Starts splats from the field, in place of earlier ones, shows them and trains them.
struct MakeSplats {
  int max_splats = 0;              ///< As in `SplatSettings`.
  Budget budget;                   ///< Its seconds include the start.
  int default_limit = kMaxSplats;  ///< As in `SplatSettings`.
};
/// Shows the splats or their field, and pauses training.
struct ShowSplats {
  bool on;
};
/// Meshes the field and fits an asset, which the status has as it improves. It runs as a job does.
struct MakeAsset {
  MeshOptions mesh;
  Budget budget;  ///< Of the fit.
  int model = 0;
};
/// Shows the asset in the model's place, whenever there is one.
struct ShowAsset {
  std::optional<AssetLook> look;  ///< Nothing shows the model.
};
/// Changes one key of the config, as `--set` does.
struct Configure {
  std::string change;
};
/// Jobs and edits take turns, and training waits meanwhile.
struct Run {
  Job job;
  int model = 0;  ///< The serial of the model that it is meant for.
  /// Gets the answer in place of an `event::Done`. It is broken if the job fails or is dropped.
  std::shared_ptr<std::promise<job::Answer>> reply;
};
struct Change {
  Edit edit;
  int model = 0;
};
struct CancelJob {};
/// If it succeeds, it answers a `Question`.
struct Save {
  job::SaveSnapshot job;
  int model = 0;
};
/// What snapshots are to keep of the front end's own state, as JSON.
struct KeepWork {
  std::string json;
  bool is_edit = false;  ///< It would be a loss, so the model counts as unsaved.
  int model = 0;
};
struct SetAutosave {
  std::optional<double> seconds;
};
/// Loads the files in the background, then puts their model in place of the current one.
struct Open {
  std::vector<std::filesystem::path> files;
  SceneOptions options;
  /// If given, the file is a scene for the current model, and this follows once that has it.
  std::optional<Train> then_train;
  PhotoNames left_out;    ///< Of the scene.
  bool as_saved = false;  ///< `options` give way to a snapshot's, as in `options_as_saved`.
};
/// Puts an untrained model of the same photos in place of the current one.
struct Restart {
  std::optional<std::string> network;  ///< Another preset; empty is the backend's default.
  std::vector<std::string> changes;    ///< To the config, as `Configure` takes them.
};
struct Quit {};
/// Answers a `Question`: go on, and lose what it is about.
struct Discard {};
/// Stops a load or answers a `Question`: stay with the current model.
struct Cancel {};

}  // namespace command

using Command =
    std::variant<command::Look, command::Train, command::Extend, command::SetGoal,
                 command::MakeSplats, command::ShowSplats, command::MakeAsset, command::ShowAsset,
                 command::Configure, command::Run, command::Change, command::CancelJob,
                 command::Save, command::KeepWork, command::SetAutosave, command::Open,
                 command::Restart, command::Quit, command::Discard, command::Cancel>;

namespace event {

struct Notice {
  std::string text;
  bool is_error = false;
};
/// A `command::Run` has succeeded.
struct Done {
  job::Answer answer;
  int model = 0;
};
struct Saved {
  std::filesystem::path file;
  std::filesystem::path scene;  ///< Of the model that was saved; empty if it has none.
};
/// A camera path was among the files to open, and the model that it belongs to is now in place.
struct PathFound {
  std::filesystem::path file;
};
/// An environment map was among the files to open, and is for the asset.
struct EnvironmentFound {
  std::shared_ptr<const LinearImage> map;
};

}  // namespace event

using Event = std::variant<event::Notice, event::Done, event::Saved, event::PathFound,
                           event::EnvironmentFound>;

/// What waits for the user's word because it would lose unsaved work.
enum class Question : std::uint8_t { kNone, kReplace, kRestart, kNewSplats, kQuit };

/// What seldom or never changes while a model is open.
struct ModelSummary {
  int serial = 0;  ///< As `Session::serial` counts.
  std::string name;
  TestbedSetup setup;
  DeviceInfo device;
  bool can_train = false;
  std::optional<PhotoSource> photo_source;  ///< Where its photos were loaded from, and how.
  PhotoNames left_out;
  std::string kept_work;  ///< As `command::KeepWork` gave it; or empty.
  bool has_depth = false;
  bool has_field = false, has_splats = false, shows_splats = false;  ///< A mesh has none of them.
  std::size_t training_photos = 0, held_out_photos = 0;
  WorldFrame frame;  ///< What follows is in it, and so is all that passes to and from the worker.
  Framing framing;
  Camera home_view;
  CropBox bounds;
  std::optional<CropBox> first_crop;
  float least_transmittance = 0;  ///< See `Renderable`.
  /// Why the model has no form that instant-ngp reads; empty if it has one.
  std::string instant_ngp_obstacle;
  std::vector<int> layer_sizes;
  std::map<std::string, std::string> config;  ///< From `block.key` to its value.

  bool shows_field() const { return has_field && !shows_splats; }
  bool is_mesh() const { return !has_field && !has_splats; }
};

/// A value in the course of training.
struct CurvePoint {
  std::int64_t step = 0;
  float value = 0;
};

struct TrainingCurves {
  std::vector<CurvePoint> loss;
  std::vector<CurvePoint> held_out_psnr;  ///< Estimated from a part of the pixels.
  double steps_per_second = 0;            ///< By the clock on the wall.
  double memory_mib = 0;
};

struct ShownFrame {
  int width = 0, height = 0;
  int samples_per_pixel = 0;
  double seconds = 0;
};

struct WorkerStatus {
  std::shared_ptr<const ModelSummary> model;
  bool training = false;
  TrainingStats stats;
  Budget budget_left;
  std::optional<double> seconds_left;  ///< As `Session::seconds_left` gives them.
  int splats = 0;
  std::optional<CropBox> crop;
  std::shared_ptr<const Selected> selected;  ///< Null if there is no selection.
  std::shared_ptr<const TrainingCurves> curves;
  std::shared_ptr<const Asset> asset;  ///< Null until one is made.
  bool is_asset_finished = false;      ///< Else its fit is under way, or was cancelled.
  bool unsaved = false;
  bool is_untouched_demo = false;  ///< Its training is no work that anybody would miss.
  std::size_t steps_to_undo = 0;   ///< In the session's history.
  std::filesystem::path own_file;  ///< What saving may replace unasked; empty at first.
  ShownFrame frame;
  std::optional<TaskProgress> loading, job;
  Question question = Question::kNone;
  /// The question is first about an asset that was never exported, and only then about the model.
  /// That asset may have been put aside by a change of the frame.
  std::shared_ptr<const Asset> asset_in_question;
  bool finished = false;  ///< The front end is to close.
};

}  // namespace hashlight::live
