#pragma once

#include <functional>
#include <optional>

#include "hashlight/mesh_model.h"
#include "session/live/frame_planner.h"

namespace hashlight::live {

/// Keeps the canvas up to date with one model: draws what the planner asks for, and times it.
class Painter {
 public:
  /// Hears of a frame that answers a `Look`, and how many seconds the oldest of them waited for it.
  using OnAnswer = std::function<void(const ShownFrame& frame, double lag)>;

  Painter(const OpenModel& model, Canvas& canvas, OnAnswer on_answer)
      : Painter(model, canvas, std::move(on_answer), Pace::of(model.renderable().device())) {}
  Painter(const OpenModel& model, Canvas& canvas, OnAnswer on_answer, const Pace& pace)
      : model_(model),
        canvas_(canvas),
        on_answer_(std::move(on_answer)),
        planner_(pace, drawing_of(model)) {}

  void look(const command::Look& look);
  void edited() { planner_.edited(clock_.seconds()); }
  void trained(double total_seconds) { planner_.trained(total_seconds); }

  /// Draws the next frame if it is due. After a failure it draws no more until the next `look`.
  void paint(bool training, const std::function<bool()>& interrupted);
  /// The same, but leaves out the dear last frames: for when a job needs the device.
  void paint_roughly(const std::function<bool()>& interrupted, int finest_level = 0);

  const ShownFrame& shown() const { return shown_; }
  bool view_rests() const { return planner_.view_rests(clock_.seconds()); }
  /// Until the next frame of a model that is not training; nothing if none is needed.
  std::optional<double> idle_seconds() const;

 private:
  static Drawing drawing_of(const OpenModel& model) {
    if (model.shows_splats()) return Drawing::kRasterized;
    return model.as<MeshModel>() != nullptr ? Drawing::kPathTraced : Drawing::kMarched;
  }

  const OpenModel& model_;
  Canvas& canvas_;
  OnAnswer on_answer_;
  Stopwatch clock_;
  FramePlanner planner_;
  std::optional<Stopwatch> oldest_look_;  ///< Of those that no frame has answered.
  std::optional<Camera> photo_;           ///< As in `ViewRequest`.
  ShownFrame shown_;
};

}  // namespace hashlight::live
