// Which of several GPUs does the work. A process uses one, for all its models and on all its
// threads; to use several, start a process for each.
#pragma once

#include <optional>

namespace hashlight {

/// The GPUs that CUDA offers, after `CUDA_VISIBLE_DEVICES`. It is 0 without a usable driver, and in
/// a build without CUDA.
int gpu_count();

/// Puts all later work of the CUDA backend, and COLMAP's, on this GPU, counted from 0. Without the
/// call it is the current CUDA device of the first thread that needs one, which is normally 0.
/// Throws `Error` if there is no such GPU, or if work has begun on another.
void use_gpu(int index);

/// What `use_gpu` was last given.
std::optional<int> chosen_gpu();

}  // namespace hashlight
