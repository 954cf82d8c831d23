#pragma once

#include "path_tracer/executor.h"

namespace hashlight::tracing {

/// The tables from which lights are drawn, in an executor's memory. They only guide the sampling:
/// whatever they leave out, the BSDF's samples find.
class DeviceLights {
 public:
  explicit DeviceLights(Executor& executor) : executor_(executor) {}

  void update_emitters(const MeshScene& scene);
  void update_environment(const LinearImage& map, Vec3d up);
  void describe(SceneView& view) const;

 private:
  Executor& executor_;
  double surface_radiance_ = 0;  ///< The mean emission over all faces.
  Array<AliasEntry> emitter_table_{executor_};
  Array<int> emitter_faces_{executor_};
  Array<float> face_chances_{executor_};

  EnvironmentView environment_;
  double environment_radiance_ = 0;  ///< Its mean.
  Array<AliasEntry> rows_{executor_}, columns_{executor_};
  Array<float> densities_{executor_};
};

}  // namespace hashlight::tracing
