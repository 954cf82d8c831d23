#include "path_tracer/executor.h"

#include <atomic>
#include <cstring>
#include <new>

#include "core/fail.h"
#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight::tracing {
namespace {

template <typename Work>
std::int64_t run_range(const Work& work, IndexRange range) {
  std::int64_t rays = 0;
  const auto loop = [&](auto /*lanes*/) {
    for (std::size_t item = range.begin; item < range.end; ++item) rays += work(item);
  };
  // Only the two passes are worth compiling twice.
  if constexpr (std::is_same_v<Work, Forward> || std::is_same_v<Work, Backward>) {
    cpu::with_simd(loop);
  } else {
    loop(0);
  }
  return rays;
}

class CpuExecutor final : public Executor {
 public:
  std::shared_ptr<void> allocate(std::size_t bytes) override {
    constexpr std::align_val_t kAlignment{64};
    return {::operator new(bytes, kAlignment),
            [](void* memory) { ::operator delete(memory, kAlignment); }};
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }

  void run(const Job& job, std::uint32_t count) override {
    parallel_ranges(count, 128, thread_count(), [&](IndexRange range, int /*worker*/) {
      rays_ += std::visit([&](const auto& work) { return run_range(work, range); }, job);
    });
  }
  std::int64_t finish() override { return rays_.exchange(0); }

  std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) override { return nullptr; }
  void write_texture(Rgba* /*picture*/, int /*width*/, int /*height*/,
                     SharedTexture& /*texture*/) override {
    fail("the CPU cannot write into a texture; render a picture and upload that");
  }

 private:
  std::atomic<std::int64_t> rays_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor() { return std::make_unique<CpuExecutor>(); }

}  // namespace hashlight::tracing
