// Measures wall-clock time, for timings and timeouts. No result may depend on it.
#pragma once

#include <chrono>

namespace levelproof {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace levelproof
