// Clips a segment to a box.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "level/geometry.h"

namespace levelproof {

// The ends of the part that lies in the box, or nothing if the segment misses it.
[[nodiscard]] inline std::optional<std::pair<Vec3, Vec3>> clip_segment(const Vec3& from, const Vec3& to,
                                                                       const Box& box) {
  const Vec3 along = to - from;
  double enter = 0;
  double leave = 1;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double low = box.min.*axis - from.*axis;
    const double high = box.max.*axis - from.*axis;
    if (along.*axis == 0 && (low > 0 || high < 0)) return std::nullopt;
    if (along.*axis == 0) continue;
    enter = std::max(enter, std::min(low / along.*axis, high / along.*axis));
    leave = std::min(leave, std::max(low / along.*axis, high / along.*axis));
  }
  if (box.empty() || enter > leave) return std::nullopt;
  return std::pair{lerp(from, to, enter), lerp(from, to, leave)};
}

}  // namespace levelproof
