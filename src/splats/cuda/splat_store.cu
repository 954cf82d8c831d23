#include "device/parallel.h"
#include "splats/cuda/splat_store.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

__global__ void stripe_splats(const Splat* plain, int first, int count, SplatArrays arrays) {
  if (const int i = thread_index(); i < count) arrays.store(first + i, plain[i]);
}

__global__ void unstripe_splats(SplatArrays arrays, int first, int count, Splat* plain) {
  if (const int i = thread_index(); i < count) plain[i] = arrays.load(first + i);
}

__global__ void copy_splats(SplatArrays from, int count, SplatArrays to) {
  if (const int i = thread_index(); i < count) to.store(i, from.load(i));
}

/// Calls `pass(first, size, buffer)` for parts that fit into a small buffer on the device.
template <typename Pass>
void in_parts(int count, const Pass& pass) {
  constexpr int kPart = 1 << 17;
  Buffer<Splat> plain(lesser(count, kPart));
  for (int first = 0; first < count; first += kPart) {
    pass(first, lesser(count - first, kPart), plain);
  }
}

}  // namespace

void SplatStore::reserve(std::size_t capacity) {
  shapes_.reserve(Striped<SplatShape>::words_for(capacity));
  colors_.reserve(Striped<SplatColors>::words_for(capacity));
}

void SplatStore::upload(Queue& queue, std::span<const Splat> splats) {
  reserve(splats.size());
  in_parts(static_cast<int>(splats.size()), [&](int first, int size, Buffer<Splat>& plain) {
    plain.upload(splats.subspan(first, size));
    queue.launch("copy", stripe_splats, threads_for(size), plain.data(), first, size, arrays());
    queue.finish();
  });
}

std::vector<Splat> SplatStore::download(Queue& queue, int count) const {
  std::vector<Splat> splats = large_vector<Splat>(count);
  in_parts(count, [&](int first, int size, Buffer<Splat>& plain) {
    queue.launch("copy", unstripe_splats, threads_for(size), arrays(), first, size, plain.data());
    plain.download(std::span(splats).subspan(first, size));
  });
  return splats;
}

void SplatStore::copy(Queue& queue, int count, SplatStore& to) const {
  queue.launch("copy", copy_splats, threads_for(count), arrays(), count, to.arrays());
}

}  // namespace hashlight::splats::gpu
