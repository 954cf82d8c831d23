// Changes to a model as plain data, and the history that takes them back.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hashlight/cleanup.h"
#include "session/erased_space.h"

namespace hashlight {

namespace edit {

struct Crop {
  std::optional<CropBox> box;  ///< Nothing shows all of the model.
  /// False for a front end that drags the box, and keeps the history of that itself.
  bool undoable = true;
};
struct EraseFloaters {
  FloaterOptions options;
};
/// Erases a ball on the surface that each dab, a camera of one pixel, sees. What is erased from a
/// field goes from its splats too, but not the other way round.
struct EraseDabs {
  std::vector<Camera> dabs;
  float radius = 1;  ///< In such pixels.
};
/// What a camera sees within an outline.
struct Drawn {
  Camera camera;
  Outline outline;
  Reach reach = Reach::kSurface;
};
/// All but the box around the field's `Subject`. In any mode it replaces the selection.
struct Surroundings {};
/// Changes the selection. That is a step of the history, though the model stays as it is.
struct Select {
  SelectMode mode = SelectMode::kReplace;
  std::variant<Everything, Drawn, Surroundings> what;
};
/// Erases the selection from the shown model, as `EraseDabs` does its balls.
struct EraseSelection {};
/// Puts the model into another frame. That is no step of the history: the old frame takes it back.
struct Reframe {
  WorldFrame frame;
};
struct Undo {};
struct Redo {};

}  // namespace edit

using Edit = std::variant<edit::Crop, edit::EraseFloaters, edit::EraseDabs, edit::Select,
                          edit::EraseSelection, edit::Reframe, edit::Undo, edit::Redo>;

/// To show with the progress. It is empty for an edit that is over at once.
std::string title_of(const Edit& edit);

/// The edits of one model. An erasure or a selection is a step even if it fails or is cancelled, so
/// a front end can count steps without waiting for their outcome.
class EditHistory {
 public:
  /// Returns a line for the user, which may be empty. `progress` must not be.
  std::string apply(const Edit& edit, OpenModel& model, const OnProgress& progress);
  /// The splats were replaced, so those that were erased from them are not to come back.
  void forget_splats();

  const Selection& selection() const { return selection_; }
  std::size_t steps_to_undo() const { return done_.size(); }
  /// Notes the latest erasures, so that they can be undone once the model's snapshot is opened.
  void note_erasures(Workspace& workspace) const;
  /// Takes that note out of the model. The history is empty if there is none, or if it is damaged.
  static EditHistory noted_in(const OpenModel& model);

 private:
  struct Erasure {
    std::vector<ErasedCell> cells;
    ErasedShapes shapes;
    std::vector<Splat> splats;
    std::optional<Selection> selection;  ///< On the other side of the step, if that erased it.

    void make(const OpenModel& model, std::span<const OccupancyCell> chosen);
    void take_back(const OpenModel& model);
  };
  /// The crop box or the selection on the other side of the step, in the dataset's frame, or what
  /// the step erased.
  using Step = std::variant<std::optional<CropBox>, Selection, Erasure>;

  Step& record(Step step);
  void select(const edit::Select& select, const OpenModel& model, const OnProgress& progress);
  std::string erase_selection(Erasure& erasure, const OpenModel& model);
  void take_step(const OpenModel& model, bool back);

  std::vector<Step> done_, undone_;
  Selection selection_;
};

}  // namespace hashlight
