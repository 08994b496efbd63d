// Fits an upright box round points, turned about the vertical so that it covers the least ground.
#pragma once

#include "level/room_graph.h"

namespace levelproof {

[[nodiscard]] OrientedBox oriented_box_of(const std::vector<Vec3>& points);

}  // namespace levelproof
