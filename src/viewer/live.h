// The names of the session that the window uses throughout.
#pragma once

#include "session/live/messages.h"

namespace hashlight::viewer {

namespace command = live::command;
namespace event = live::event;
using live::CurvePoint;
using live::ModelSummary;
using live::Question;
using live::ShownFrame;
using live::TaskProgress;
using live::TrainingCurves;
using live::ViewRequest;
using live::WorkerStatus;

}  // namespace hashlight::viewer
