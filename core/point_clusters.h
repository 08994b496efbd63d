// Clusters nearby points, for example to report many faulty samples as one finding.
#pragma once

#include <vector>

#include "level/geometry.h"

namespace levelproof {

// Snaps the points to cubes `spacing` wide, and groups those whose cubes touch. Each group lists its indices in order.
[[nodiscard]] std::vector<std::vector<int>> cluster_points(const std::vector<Vec3>& points, double spacing);

}  // namespace levelproof
