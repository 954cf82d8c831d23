#pragma once

#include <variant>

#include "session/jobs/evaluate.h"
#include "session/jobs/find_level.h"
#include "session/jobs/make_mesh.h"
#include "session/jobs/pick_surface.h"
#include "session/jobs/plan_path.h"
#include "session/jobs/save_asset.h"
#include "session/jobs/save_cameras.h"
#include "session/jobs/save_mesh.h"
#include "session/jobs/save_page.h"
#include "session/jobs/save_report.h"
#include "session/jobs/save_snapshot.h"
#include "session/jobs/save_splats.h"
#include "session/jobs/save_video.h"
#include "session/jobs/save_volume.h"
#include "session/jobs/score_photos.h"
#include "session/jobs/screenshots.h"
#include "session/jobs/time_frames.h"
#include "session/jobs/write_asset.h"

namespace hashlight {

/// Work that reads the model and leaves it as it is. jobs/context.h says what each consists of.
using Job =
    std::variant<job::Evaluate, job::FindLevel, job::MakeMesh, job::PickSurface, job::PlanPath,
                 job::SaveAsset, job::SaveCameras, job::SaveMesh, job::SavePage, job::SaveReport,
                 job::SaveSnapshot, job::SaveSplats, job::SaveVideo, job::SaveVolume,
                 job::ScorePhotos, job::Screenshots, job::TimeFrames, job::WriteAsset>;

inline std::string title_of(const Job& job) {
  return std::visit([](const auto& one) { return one.title(); }, job);
}

}  // namespace hashlight
