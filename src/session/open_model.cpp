#include "session/open_model.h"

#include "camera/world_frame.h"
#include "core/fail.h"
#include "core/json_node.h"
#include "device/memory.h"
#include "hashlight/files.h"
#include "hashlight/mesh_model.h"
#include "hashlight/splat_model.h"
#include "nerf/starting_model.h"
#include "render/placed_model.h"
#include "render/survey.h"
#include "session/erased_space.h"
#include "session/left_out.h"
#include "session/notes.h"
#include "session/photo_source.h"

namespace hashlight {
namespace {

SplatSetup splat_setup(const TestbedSetup& setup, const SplatSettings& settings = {}) {
  return {setup.backend, setup.scene, settings, setup.seed, setup.max_device_mib};
}

std::unique_ptr<SplatModel> load_splats(const TestbedSetup& setup) {
  if (!setup.network.empty() || !setup.overrides.empty()) {
    fail("{}: splats have no network to configure; leave out --network, --set and --refine flags",
         setup.snapshot.string());
  }
  return std::make_unique<SplatModel>(setup.snapshot, splat_setup(setup));
}

std::unique_ptr<MeshModel> load_mesh(const TestbedSetup& setup, BackendChoice backend) {
  if (!setup.network.empty() || !setup.overrides.empty()) {
    fail("{}: a mesh has no network to configure; leave out --network, --set and --refine flags",
         setup.snapshot.string());
  }
  return std::make_unique<MeshModel>(load_mesh_file(setup.snapshot), backend, setup.max_device_mib);
}

}  // namespace

bool holds_mesh(const std::filesystem::path& file) {
  return is_mesh_file(file) && !holds_splats(file);
}

std::unique_ptr<Renderable> load_model(const TestbedSetup& setup) {
  if (holds_splats(setup.snapshot)) return load_splats(setup);
  if (holds_mesh(setup.snapshot)) return load_mesh(setup, setup.backend);
  return std::make_unique<Testbed>(setup);
}

std::unique_ptr<Renderable> load_as_saved(
    TestbedSetup& setup,
    const std::function<std::unique_ptr<Renderable>(const TestbedSetup&)>& load) {
  std::unique_ptr<Renderable> model = load(setup);
  auto* const trainable = dynamic_cast<Trainable*>(model.get());
  if (trainable == nullptr) return model;
  // Only the loaded model has the notes, and it takes its photos for good.
  auto rest = without_photos(setup.scene, noted_left_out(trainable->workspace()));
  if (rest == setup.scene) return model;
  model.reset();
  setup.scene = std::move(rest);
  return load(setup);
}

void check_model(const TestbedSetup& setup) {
  if (holds_splats(setup.snapshot)) {
    load_splats({.backend = BackendChoice::kCpu,
                 .snapshot = setup.snapshot,
                 .network = setup.network,
                 .overrides = setup.overrides});
    return;
  }
  if (holds_mesh(setup.snapshot)) {
    load_mesh(setup, BackendChoice::kCpu);
    return;
  }
  starting_model(setup, choose_backend(setup.backend));
}

OpenModel::OpenModel(TestbedSetup setup)
    : OpenModel([&] {
        std::unique_ptr<Renderable> model = load_as_saved(setup);
        return OpenModel(setup, std::move(model));
      }()) {
  open_splats_in(setup_.snapshot);
}

OpenModel::OpenModel(TestbedSetup setup, std::unique_ptr<Renderable> model)
    : setup_(std::move(setup)), name_(model_name(setup_)), model_(std::move(model)) {
  set_workspace(workspace());
  if (auto* const splats = as<SplatModel>()) splats->keep_empty(erased_space(*this));
}

Workspace OpenModel::workspace() const {
  return as<Trainable>() != nullptr ? as<Trainable>()->workspace() : Workspace{frame_};
}

void OpenModel::set_workspace(const Workspace& workspace) {
  if (auto* const trainable = as<Trainable>()) trainable->workspace() = workspace;
  if (can_train()) {
    note_photo_views(as<Trainable>()->workspace(), *model_, *scene());
    note_left_out(as<Trainable>()->workspace(), *scene());
  }
  set_frame(workspace.frame);
}

void OpenModel::set_frame(const WorldFrame& frame) {
  frame_ = frame;
  const auto placed = [&](const std::unique_ptr<Renderable>& model) {
    return !model || frame == WorldFrame{} ? nullptr : placed_model(*model, frame);
  };
  placed_ = placed(model_);
  other_placed_ = placed(other_);
  if (auto* const trainable = as<Trainable>()) trainable->workspace().frame = frame;
}

std::vector<Camera> OpenModel::photo_views() const {
  std::vector<Camera> views;
  if (as<Trainable>() != nullptr && !can_train()) {
    views = noted_photo_views(as<Trainable>()->workspace(), *model_);
  }
  if (views.empty()) views = hashlight::photo_views(*model_, scene());
  for (Camera& view : views) view = moved(view, frame_.from_dataset);
  return views;
}

void OpenModel::note_photos(const SceneOptions& options) const {
  if (can_train()) note_photo_source(as<Trainable>()->workspace(), *scene(), options);
}

bool OpenModel::can_train() const {
  return as<Trainable>() != nullptr && as<Trainable>()->can_train();
}

TrainingStats OpenModel::stats() const {
  return as<Trainable>() != nullptr ? as<Trainable>()->stats() : TrainingStats{};
}

double OpenModel::peak_device_mib() const {
  if (model_->device().backend != "cuda") return 0;
  return static_cast<double>(MemoryBudget::of_gpu().peak()) / 0x1p20;
}

void OpenModel::configure(const std::string& change) {
  require<Testbed>("be configured").configure({change});
  setup_.overrides.push_back(change);
}

void OpenModel::check_can_become_splats() const {
  require<Testbed>("be turned into splats");
  if (!can_train()) fail("{}: splats are fitted to photos; name its scene beside it", name_);
}

void OpenModel::make_splats(const SplatSettings& settings) {
  check_can_become_splats();
  share_settings();
  adopt(std::make_unique<SplatModel>(*as<Testbed>(), splat_setup(setup_, settings)));
}

void OpenModel::open_splats_in(const std::filesystem::path& snapshot) {
  if (snapshot.empty() || as<Testbed>() == nullptr) return;
  const std::vector<std::uint8_t> bytes = splats_in_snapshot(snapshot);
  if (bytes.empty()) return;
  adopt(with_source(snapshot.string(), [&] {
    return std::make_unique<SplatModel>(std::span(bytes), splat_setup(setup_));
  }));
}

void OpenModel::adopt(std::unique_ptr<SplatModel> splats) {
  show_splats(false);
  splats->keep_empty(erased_space(*this));
  other_ = std::move(splats);
  set_frame(frame_);
  show_splats(true);
}

void OpenModel::show_splats(bool splats) {
  if (!other_ || splats == shows_splats()) return;
  share_settings();
  model_.swap(other_);
  placed_.swap(other_placed_);
}

void OpenModel::share_settings() const {
  if (!other_) return;
  other_->set_crop(model_->crop());
  dynamic_cast<Trainable&>(*other_).workspace() = as<Trainable>()->workspace();
}

void OpenModel::save_snapshot(const std::filesystem::path& file, bool with_optimizer,
                              bool compact) const {
  share_settings();
  auto* const field = as<Testbed>();
  if (field == nullptr) return as<Trainable>()->save_snapshot(file, with_optimizer);
  std::vector<std::uint8_t> splats;
  if (other_ && fits_into(file)) {
    Workspace& copy = as<SplatModel>()->workspace();
    const PassingNotes passing(copy);
    copy.notes.clear();  // They may be long, and the field's are the ones that count.
    splats = as<SplatModel>()->to_bytes(compact);
  }
  compact ? field->save_compact_snapshot_with(splats, file)
          : field->save_snapshot_with(splats, file, with_optimizer);
}

bool OpenModel::fits_into(const std::filesystem::path& snapshot) const {
  return !other_ || !names_instant_ngp_snapshot(snapshot);
}

void OpenModel::fail_for_lack_of(std::string_view ability) const {
  fail("{}: this kind of model cannot {}; open a scene or a snapshot", name_, ability);
}

}  // namespace hashlight
