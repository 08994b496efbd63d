// Runs a loop on several threads with OpenMP.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace levelproof {

// Calls `work(i)` for i in [0, count) on up to `threads` threads. Each call must write only to its own slot. A nested
// call starts no threads; idle threads of the outer loop join in. An exception may not leave an OpenMP region, so the
// one with the lowest index is rethrown afterwards. Items that have not begun by then are left out.
template <typename Work>
void parallel_for(int count, int threads, const Work& work) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<int> next = 0;
  const auto run_items = [&] {
    for (int i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  const int workers = std::min(count, threads);
  if (workers <= 1) {
    run_items();
  } else if (omp_in_parallel() == 0) {
#pragma omp parallel num_threads(threads)
    run_items();
  } else {
    for (int helper = 1; helper < workers; ++helper) {
#pragma omp task default(shared)
      run_items();
    }
    run_items();
#pragma omp taskwait
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

// Calls `make(i)` for i in [0, count) in parallel, and `take` with each result in order, while later ones are made.
// `take` must not write to what `make` reads.
template <typename Make, typename Take>
void parallel_for_in_order(int count, int threads, const Make& make, const Take& take) {
  const int per_round = threads > 1 ? 4 * threads : 1;
  std::vector<decltype(make(0))> made;
  for (int first = 0; first < count; first += per_round) {
    decltype(made) ready(std::min(per_round, count - first));
    std::swap(made, ready);
    const int takers = ready.empty() ? 0 : 1;
    parallel_for(takers + static_cast<int>(made.size()), threads, [&](int task) {
      if (task < takers) {
        std::ranges::for_each(ready, take);
      } else {
        made[task - takers] = make(first + task - takers);
      }
    });
  }
  std::ranges::for_each(made, take);
}

}  // namespace levelproof
