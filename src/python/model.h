#pragma once

#include <memory>

#include "python/call.h"
#include "python/live_host.h"
#include "python/turn.h"
#include "session/session.h"

namespace hashlight::python {

/// What a `hashlight.Testbed` wraps: a session that any thread may use.
struct SharedModel {
  explicit SharedModel(OpenModel model);

  /// As `call_for`, in this thread's turn. Each turn begins by giving the session its listener.
  void use(const py::object& task, const std::function<void(const OnProgress&)>& work);
  /// The model is about to change, so a report must score it anew.
  void forget_scores() { session.report().evaluation = {}; }

  const RenderOptions careful_render;  ///< As `kCarefulRender`, but a mesh needs more samples.
  Session session;
  Line line;
  std::unique_ptr<LiveHost> live;  ///< Null without a live view. Last, so that it ends first.
};

using ModelClass = py::class_<SharedModel>;

/// Opening, training, editing and serving.
void bind_model(ModelClass& model);
/// Rendering and scoring.
void bind_pictures(ModelClass& model);
/// The jobs that write files.
void bind_exports(ModelClass& model);

}  // namespace hashlight::python
