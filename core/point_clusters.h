#pragma once

#include <vector>

#include "level/geometry.h"

namespace levelproof {

// Groups the points that a chain of near neighbours joins. Each group lists its indices in order.
[[nodiscard]] std::vector<std::vector<int>> chains_of(const std::vector<Vec3>& points, double spacing);

}  // namespace levelproof
