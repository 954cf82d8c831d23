// The notes of a snapshot: erased shapes, erasures that are then undone, and the photos' views.
#include "session/notes.h"

#include <nlohmann/json.hpp>

#include "camera/sub_camera.h"
#include "fuzz/target.h"
#include "session/edit.h"
#include "session/fog_session.h"
#include "session/selected.h"

namespace hashlight::fuzz {
namespace {

class NotesTarget : public Target {
 public:
  NotesTarget() {
    OpenModel model(testing::fog_setup(testing::write_fog_scene(dir)));
    while (model.stats().step < 40) model.as<Trainable>()->train(0);
    model.make_splats({.max_splats = 40});
    const Camera view = resized(model.renderable().home_view(), 9, 9);
    const auto select = [&](Reach reach, float x) {
      return edit::Select{SelectMode::kAdd, edit::Drawn{view, {{{x, 3}, {x, 6}}, 1.5F}, reach}};
    };
    EditHistory history;
    const auto erase = [&](std::initializer_list<Edit> edits) {
      for (const Edit& edit : edits) history.apply(edit, model, kNoProgress);
      history.note_erasures(model.as<Trainable>()->workspace());
      seeds_.push_back(model.workspace().notes);
    };
    erase({select(Reach::kSurface, 2), select(Reach::kThrough, 3), edit::EraseSelection{},
           edit::EraseDabs{{part_of(view, 6, 4, 1, 1)}, 1}});
    model.show_splats(false);
    erase({select(Reach::kSurface, 6), edit::EraseSelection{}});
    seeds_.emplace_back(R"({"erasures": [[0, 1, 2, 3, 0.5]]})");
    model.save_snapshot(dir / "model.hlight", /*with_optimizer=*/false);
  }

  std::vector<std::string> seeds() const override { return seeds_; }

  bool run(std::string_view input) const override {
    OpenModel model({.backend = BackendChoice::kCpu, .snapshot = dir / "model.hlight"});
    model.set_workspace({.notes = std::string(input)});
    for (const Camera& view : model.photo_views())
      require(is_finite(view.pose), "views are finite");
    for (const Selection& selection : erased_shapes(model.workspace()).selections) {
      Selected::of(selection, model);
    }
    EditHistory history = EditHistory::noted_in(model);
    const bool has_steps = history.steps_to_undo() > 0;
    const bool is_undone = accepts([&] {
      while (history.steps_to_undo() > 0) history.apply(edit::Undo{}, model, kNoProgress);
      history.apply(edit::Redo{}, model, kNoProgress);
    });
    return has_steps && is_undone;
  }

 private:
  static inline const OnProgress kNoProgress = [](std::string_view /*stage*/, double /*share*/) {};

  std::vector<std::string> seeds_;
};

}  // namespace

std::unique_ptr<Target> notes_target() { return std::make_unique<NotesTarget>(); }

}  // namespace hashlight::fuzz
