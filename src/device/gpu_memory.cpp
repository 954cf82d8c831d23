#include "device/gpu_memory.h"

#include "core/fail.h"
#include "device/choose.h"

namespace hashlight {

#ifndef HASHLIGHT_WITH_CUDA
std::shared_ptr<GpuMemory> GpuMemory::allocate(std::size_t /*bytes*/) {
  fail("cannot allocate on a GPU: {}", start_cuda());
}
void finish_stream(Stream /*stream*/) {}
#endif

}  // namespace hashlight
