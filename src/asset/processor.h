// The fit's work is written as jobs, like the path tracer's, whose executor supplies the memory.
#pragma once

#include <memory>
#include <variant>

#include "asset/model/materials.h"
#include "asset/model/shape.h"
#include "path_tracer/executor.h"

namespace hashlight::fitting {

using FitJob = std::variant<ShadePoint, DifferentiatePoint, CollectLightGradient, StepLight,
                            ComposeLight, SumLightRow, SumLightRows, ClearGroup, JoinGroup,
                            StepMaterial, CollectVertexGradient, FollowOutline, UncrossWall,
                            DifferentiateNormal, DifferentiatePosition, SmoothNode,
                            NormalizeNodeGradient, MoveNode, FindNormal, PlaceVertex>;

void run_on_cuda(const FitJob& job, std::uint32_t count);

/// Where a fit lives and works. Its jobs and the executor's take effect in their order.
struct Processor {
  std::unique_ptr<Executor> executor;
  bool is_cuda = false;

  static Processor of(const DeviceInfo& device);

  /// Does the job's items from 0 up to `count`. It may return before they are done.
  void run(const FitJob& job, std::size_t count) const;

  template <typename T>
  Array<T> array_of(const std::vector<T>& values) const {
    Array<T> array(*executor);
    array.assign(values);
    return array;
  }
  template <typename T>
  Array<T> zeros(std::size_t count) const {
    Array<T> array(*executor);
    array.assign_zeros(count);
    return array;
  }
};

}  // namespace hashlight::fitting
