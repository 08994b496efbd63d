#pragma once

#include <exception>
#include <vector>

namespace levelproof {

// Calls `work(i)` for i in [0, count) on up to `threads` threads. Each call must write only to its own slot.
// An exception may not leave an OpenMP region, so the one with the lowest index is thrown again afterwards.
template <typename Work>
void parallel_for(int count, int threads, const Work& work) {
  std::vector<std::exception_ptr> errors(count);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1 && count > 1)
  for (int i = 0; i < count; ++i) {
    try {
      work(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace levelproof
