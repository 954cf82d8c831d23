// A model of any engine, and the one place that chooses the engine for a file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "hashlight/splat_model.h"
#include "hashlight/testbed.h"

namespace hashlight {

/// Whether the file opens as a `MeshModel`. A GLB file may hold splats instead.
bool holds_mesh(const std::filesystem::path& file);

/// Builds the model on its device.
std::unique_ptr<Renderable> load_model(const TestbedSetup& setup);
/// The same through `load`. If the snapshot notes photos as left out, `setup`'s scene loses them.
std::unique_ptr<Renderable> load_as_saved(
    TestbedSetup& setup,
    const std::function<std::unique_ptr<Renderable>(const TestbedSetup&)>& load = load_model);
/// Throws what `load_model` would for a bad file or config, but takes no device memory.
void check_model(const TestbedSetup& setup);

/// A model and what it was made from. Every model is a `Renderable`. Code that needs more asks for
/// that interface, so an engine gets each feature whose interface it implements.
///
/// A field may have splats beside it. One of the two is *shown*: that one is rendered, scored and
/// trained. They share their crop box, their frame and their snapshot.
class OpenModel {
 public:
  explicit OpenModel(TestbedSetup setup);
  OpenModel(TestbedSetup setup, std::unique_ptr<Renderable> model);
  /// Opens and shows the splats, if the field's `snapshot` has any.
  void open_splats_in(const std::filesystem::path& snapshot);

  const TestbedSetup& setup() const { return setup_; }
  /// Null for a model that was opened without photos.
  const Scene* scene() const { return setup_.scene.get(); }
  const std::string& name() const { return name_; }

  /// The model in the user's frame, until that changes. Its `refined` brings a camera of the scene
  /// into that frame.
  Renderable& renderable() const { return placed_ ? *placed_ : *model_; }
  /// The model in the dataset's frame.
  Renderable& engine() const { return *model_; }
  /// Null unless the model has this interface, such as `Trainable` or `Field`. A `Field` is in the
  /// user's frame, while an engine's own class, such as `Testbed`, is in the dataset's. The model
  /// that is not shown answers for what the shown one lacks.
  template <typename Interface>
  Interface* as() const {
    for (Renderable* const one : {placed_.get(), model_.get(), other_placed_.get(), other_.get()}) {
      if (auto* const found = dynamic_cast<Interface*>(one)) return found;
    }
    return nullptr;
  }
  /// The same, but throws an `Error` that this kind of model "cannot `ability`".
  template <typename Interface>
  Interface& require(std::string_view ability) const {
    if (as<Interface>() == nullptr) fail_for_lack_of(ability);
    return *as<Interface>();
  }

  const WorldFrame& frame() const { return frame_; }
  /// The crop box and the erasures stay where they are on the model.
  void set_frame(const WorldFrame& frame);
  /// The frame and the notes; a model that cannot be saved has no notes.
  Workspace workspace() const;
  void set_workspace(const Workspace& workspace);
  /// The cameras of the training photos, in the user's frame: the scene's, or else those that the
  /// snapshot has noted, or else the home view.
  std::vector<Camera> photo_views() const;

  /// Lets its snapshots find the scene again, and load it with the same `options`.
  void note_photos(const SceneOptions& options) const;

  bool can_train() const;
  /// Zero for an engine that does not train.
  TrainingStats stats() const;
  /// Zero on the CPU.
  double peak_device_mib() const;

  /// Changes one key of the config, as `--set` does. Starting over keeps the change.
  void configure(const std::string& change);

  /// Writes a snapshot, with both the field and its splats where the format has room for them.
  void save_snapshot(const std::filesystem::path& file, bool with_optimizer,
                     bool compact = false) const;
  /// Whether a snapshot of this name would hold all of the model.
  bool fits_into(const std::filesystem::path& snapshot) const;

  /// Throws unless it has a field and photos.
  void check_can_become_splats() const;
  /// Shows new splats that start from the field. They take the place of earlier ones.
  void make_splats(const SplatSettings& settings);
  bool has_field_and_splats() const { return other_ != nullptr; }
  bool shows_splats() const { return dynamic_cast<SplatModel*>(model_.get()) != nullptr; }
  /// Or the field. It does nothing unless there are both.
  void show_splats(bool splats);
  /// Gives the model that is not shown the crop box and the workspace of the other.
  void share_settings() const;

 private:
  void adopt(std::unique_ptr<SplatModel> splats);
  [[noreturn]] void fail_for_lack_of(std::string_view ability) const;

  TestbedSetup setup_;
  std::string name_;
  std::unique_ptr<Renderable> model_;
  WorldFrame frame_;
  std::unique_ptr<Renderable> placed_;                ///< Null in the dataset's frame.
  std::unique_ptr<Renderable> other_, other_placed_;  ///< The same two of the model not shown.
};

}  // namespace hashlight
