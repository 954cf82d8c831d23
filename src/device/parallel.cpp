#include "device/parallel.h"

#include <omp.h>

#include <exception>

namespace hashlight {

int thread_count() { return omp_get_max_threads(); }

void on_threads(int workers, const std::function<void(int, const std::atomic<bool>&)>& work) {
  std::atomic<bool> failed = false;
  if (workers == 1) return work(0, failed);
  // An exception that left an OpenMP region would end the process.
  std::exception_ptr exception;
#pragma omp parallel for num_threads(workers) schedule(static, 1)
  for (int worker = 0; worker < workers; ++worker) {
    try {
      work(worker, failed);
    } catch (...) {
      if (!failed.exchange(true)) exception = std::current_exception();
    }
  }
  if (exception) std::rethrow_exception(exception);
}

}  // namespace hashlight
