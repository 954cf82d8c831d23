// All that passes between the interface and the worker: commands one way, a status the other.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hashlight/testbed.h"

namespace hashlight {

namespace command {

/// Shows the model through this camera, whose size is that of the view on screen.
struct Look {
  Camera camera;
};
struct Train {
  bool on;
};
/// Refuses to replace a file other than the model's own. If it succeeds, it answers a `Question`.
struct Save {
  std::filesystem::path file;
};
/// Loads the files in the background, then puts their model in place of the current one.
struct Open {
  std::vector<std::filesystem::path> files;
};
struct Quit {};
/// Answers a `Question`: go on, and lose the unsaved training.
struct Discard {};
/// Answers a `Question`: stay with the current model.
struct Cancel {};
struct DismissError {};

}  // namespace command

using Command =
    std::variant<command::Look, command::Train, command::Save, command::Open, command::Quit,
                 command::Discard, command::Cancel, command::DismissError>;

/// What waits for the user's word because it would lose training.
enum class Question : std::uint8_t { kNone, kReplace, kQuit };

/// What stays the same for as long as a model is open.
struct ModelSummary {
  int serial = 0;  ///< Counts the models opened in this window, from 1.
  std::string name;
  DeviceInfo device;
  std::size_t training_photos = 0, held_out_photos = 0;
  bool can_train = false;
  Framing framing;
  Camera home_view;
};

struct ShownFrame {
  int width = 0, height = 0;
  double seconds = 0;
};

struct LoadProgress {
  std::string name;
  float share = 0;
};

struct WorkerStatus {
  ModelSummary model;
  bool training = false;
  TrainingStats stats;
  double smooth_loss = 0;  ///< 0 before the first step.
  bool unsaved = false;
  std::optional<std::int64_t> saved_step;
  std::filesystem::path snapshot;  ///< The name to offer for saving.
  ShownFrame frame;
  std::optional<LoadProgress> loading;
  Question question = Question::kNone;
  std::string error;
  bool finished = false;  ///< The window is to close.
};

}  // namespace hashlight
