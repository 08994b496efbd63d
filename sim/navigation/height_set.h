// Ranges of heights, and unions of them.
#pragma once

#include <algorithm>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// A range of heights, whose ends may be infinite.
struct Heights {
  double low;
  double high;
};

inline constexpr Heights no_heights{infinity, -infinity};

inline Heights overlap(const Heights& a, const Heights& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

inline Heights hull_of(const Heights& a, const Heights& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// The height in the range that is nearest to `wanted`, with `margin` to spare above and below where there is as much.
inline double nearest_within(const Heights& range, double wanted, double margin) {
  const double spare = std::min(margin, (range.high - range.low) / 2);
  return std::min(std::max(wanted, range.low + spare), range.high - spare);
}

class HeightSet {
 public:
  void clear() { ranges_.clear(); }

  void add(Heights heights) {
    if (heights.low > heights.high) return;
    auto first = ranges_.begin();
    while (first != ranges_.end() && first->high < heights.low) ++first;
    if (first == ranges_.end() || first->low > heights.high) {
      ranges_.insert(first, heights);
      return;
    }
    auto last = first;
    for (; last != ranges_.end() && last->low <= heights.high; ++last) heights = hull_of(heights, *last);
    *first = heights;
    if (last != first + 1) ranges_.erase(first + 1, last);
  }

  [[nodiscard]] bool covers(const Heights& heights) const {
    for (const Heights& range : ranges_) {
      if (heights.high <= range.high) return range.low <= heights.low;
    }
    return false;
  }

  // Apart, and from the bottom up.
  [[nodiscard]] const std::vector<Heights>& ranges() const { return ranges_; }

 private:
  std::vector<Heights> ranges_;
};

}  // namespace levelproof
