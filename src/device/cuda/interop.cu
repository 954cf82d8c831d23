#include "device/cuda/interop.cuh"
#include "device/cuda/warp.cuh"

// cuda_gl_interop.h needs OpenGL's headers, which a build without the viewer should not.
extern "C" cudaError_t CUDARTAPI cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource,
                                                             unsigned image, unsigned target,
                                                             unsigned flags);

namespace hashlight::cuda {
namespace {

constexpr unsigned kGlTexture2d = 0x0DE1;

struct RegisteredTexture final : SharedTexture {
  explicit RegisteredTexture(cudaGraphicsResource_t registered)
      : resource(registered, cudaGraphicsUnregisterResource) {}
  std::unique_ptr<cudaGraphicsResource, decltype(&cudaGraphicsUnregisterResource)> resource;
};

/// A texture that CUDA may write to while this object lives.
class MappedTexture {
 public:
  MappedTexture(Queue& queue, cudaGraphicsResource_t resource)
      : queue_(queue), resource_(resource) {
    check(cudaGraphicsMapResources(1, &resource_, queue.stream()), "mapping the window's texture");
  }
  MappedTexture(const MappedTexture&) = delete;
  ~MappedTexture() {
    if (surface_ != 0) cudaDestroySurfaceObject(surface_);
    cudaGraphicsUnmapResources(1, &resource_, queue_.stream());
    cudaStreamSynchronize(queue_.stream());
  }

  cudaSurfaceObject_t open_surface() {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_, 0, 0),
          "mapping the window's texture");
    check(cudaCreateSurfaceObject(&surface_, &description), "mapping the window's texture");
    return surface_;
  }

 private:
  Queue& queue_;
  cudaGraphicsResource_t resource_;
  cudaSurfaceObject_t surface_ = 0;
};

__global__ void texture_kernel(FrameView frame, cudaSurfaceObject_t surface) {
  const int i = thread_index();
  if (i >= frame.width * frame.height) return;
  const auto byte = [](float value) {
    return static_cast<unsigned char>(__saturatef(value) * 255 + 0.5F);
  };
  const auto [rgb, alpha] = frame.pixels[i];
  surf2Dwrite(uchar4{byte(rgb.x), byte(rgb.y), byte(rgb.z), byte(alpha)}, surface,
              i % frame.width * sizeof(uchar4), i / frame.width, cudaBoundaryModeZero);
}

}  // namespace

std::unique_ptr<SharedTexture> share_texture(unsigned name) {
  enter_gpu();
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t status = cudaGraphicsGLRegisterImage(&resource, name, kGlTexture2d,
                                                         cudaGraphicsRegisterFlagsSurfaceLoadStore);
  if (status == cudaSuccess) return std::make_unique<RegisteredTexture>(resource);
  cudaGetLastError();
  return nullptr;
}

void write_texture(Queue& queue, const FrameView& frame, SharedTexture& texture) {
  MappedTexture mapped(queue, dynamic_cast<RegisteredTexture&>(texture).resource.get());
  queue.launch("frame to texture", texture_kernel, threads_for(frame.width * frame.height), frame,
               mapped.open_surface());
  queue.finish();
}

}  // namespace hashlight::cuda
