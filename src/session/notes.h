// What a session writes into the notes of a model's `Workspace`: a JSON object, in which each part
// of the program has a key of its own.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"
#include "hashlight/workspace.h"

namespace hashlight {

/// The key under which a front end keeps its own state.
inline constexpr std::string_view kKeptWorkNote = "window";

/// Null if there is no such note.
nlohmann::json read_note(const Workspace& workspace, std::string_view key);
/// A null value removes the note.
void write_note(Workspace& workspace, std::string_view key, nlohmann::json value);

/// Puts the notes back as they were, after a change that was meant for one file.
class PassingNotes {
 public:
  explicit PassingNotes(Workspace& workspace) : workspace_(workspace), notes_(workspace.notes) {}
  PassingNotes(const PassingNotes&) = delete;
  PassingNotes& operator=(const PassingNotes&) = delete;
  ~PassingNotes() { workspace_.notes = std::move(notes_); }

 private:
  Workspace& workspace_;
  std::string notes_;
};

/// Notes where the training photos were taken, so that a snapshot can be levelled and filmed
/// without them. `model` is in the dataset's frame.
void note_photo_views(Workspace& workspace, const Renderable& model, const Scene& scene);
/// Those cameras, with the lens of the home view. There are none if the note is missing or damaged.
std::vector<Camera> noted_photo_views(const Workspace& workspace, const Renderable& model);

}  // namespace hashlight
