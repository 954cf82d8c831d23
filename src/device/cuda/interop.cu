#include "device/cuda/interop.cuh"
#include "device/cuda/warp.cuh"
#include "device/shared_frame.h"

// cuda_gl_interop.h needs OpenGL's headers, which a build without the viewer should not.
extern "C" cudaError_t CUDARTAPI cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource,
                                                             unsigned image, unsigned target,
                                                             unsigned flags);

namespace hashlight::cuda {
namespace {

constexpr unsigned kGlTexture2d = 0x0DE1;

struct Unregister {
  void operator()(cudaGraphicsResource_t resource) const {
    cudaGraphicsUnregisterResource(resource);
  }
};
using Registration = std::unique_ptr<cudaGraphicsResource, Unregister>;

/// Null if CUDA cannot write into it.
Registration register_texture(unsigned name) {
  enter_gpu();
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t status = cudaGraphicsGLRegisterImage(&resource, name, kGlTexture2d,
                                                         cudaGraphicsRegisterFlagsSurfaceLoadStore);
  if (status == cudaSuccess) return Registration(resource);
  cudaGetLastError();
  return nullptr;
}

struct RegisteredFrame final : SharedFrame {
  void share_depths(unsigned name) override { depths = register_texture(name); }

  Registration colors, depths;
};

/// Textures that CUDA may write to while this object lives. Each mapping waits for OpenGL, so both
/// are mapped at once.
class MappedTextures {
 public:
  /// `second` may be null.
  MappedTextures(Queue& queue, cudaGraphicsResource_t first, cudaGraphicsResource_t second)
      : queue_(queue), resources_{first, second}, count_(second != nullptr ? 2 : 1) {
    check(cudaGraphicsMapResources(count_, resources_, queue.stream()), kMapping);
  }
  MappedTextures(const MappedTextures&) = delete;
  ~MappedTextures() {
    for (const cudaSurfaceObject_t surface : surfaces_) {
      if (surface != 0) cudaDestroySurfaceObject(surface);
    }
    cudaGraphicsUnmapResources(count_, resources_, queue_.stream());
    cudaStreamSynchronize(queue_.stream());
  }

  cudaSurfaceObject_t open_surface(int index) {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    cudaArray_t& array = description.res.array.array;
    check(cudaGraphicsSubResourceGetMappedArray(&array, resources_[index], 0, 0), kMapping);
    check(cudaCreateSurfaceObject(&surfaces_[index], &description), kMapping);
    return surfaces_[index];
  }

 private:
  static constexpr const char* kMapping = "mapping the window's texture";

  Queue& queue_;
  cudaGraphicsResource_t resources_[2];
  int count_;
  cudaSurfaceObject_t surfaces_[2] = {};
};

__global__ void texture_kernel(FrameView frame, cudaSurfaceObject_t colors,
                               cudaSurfaceObject_t depths) {
  const int i = thread_index();
  if (i >= frame.width * frame.height) return;
  const auto byte = [](float value) {
    return static_cast<unsigned char>(__saturatef(value) * 255 + 0.5F);
  };
  const int x = i % frame.width, y = i / frame.width;
  const auto [rgb, alpha] = frame.pixels[i];
  surf2Dwrite(uchar4{byte(rgb.x), byte(rgb.y), byte(rgb.z), byte(alpha)}, colors,
              x * sizeof(uchar4), y, cudaBoundaryModeZero);
  if (frame.depths != nullptr) {
    surf2Dwrite(frame.depths[i], depths, x * sizeof(float), y, cudaBoundaryModeZero);
  }
}

}  // namespace

std::unique_ptr<SharedTexture> share_texture(unsigned name) {
  auto frame = std::make_unique<RegisteredFrame>();
  frame->colors = register_texture(name);
  if (!frame->colors) return nullptr;
  return frame;
}

void write_texture(Queue& queue, const FrameView& frame, SharedTexture& texture) {
  auto& target = dynamic_cast<RegisteredFrame&>(texture);
  const bool with_depths = frame.depths != nullptr && target.depths;
  target.depth_unit = with_depths ? std::optional(1.0) : std::nullopt;
  MappedTextures mapped(queue, target.colors.get(), with_depths ? target.depths.get() : nullptr);
  const FrameView written{frame.pixels, frame.width, frame.height,
                          with_depths ? frame.depths : nullptr};
  const cudaSurfaceObject_t colors = mapped.open_surface(0);
  const cudaSurfaceObject_t depths = with_depths ? mapped.open_surface(1) : 0;
  queue.launch("frame to texture", texture_kernel, threads_for(frame.width * frame.height), written,
               colors, depths);
  queue.finish();
}

}  // namespace hashlight::cuda
