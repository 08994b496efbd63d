// Arithmetic on ranges of height, whose ends may be infinite.
#pragma once

#include "sim/navigation/column.h"

namespace levelproof {

inline Heights overlap(const Heights& a, const Heights& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

// The height in the range that is nearest to `wanted`, with `margin` to spare above and below where there is as much.
inline double nearest_within(const Heights& range, double wanted, double margin) {
  const double spare = std::min(margin, (range.high - range.low) / 2);
  return std::min(std::max(wanted, range.low + spare), range.high - spare);
}

}  // namespace levelproof
