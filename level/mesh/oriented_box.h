// Fits an upright box around points, rotated about the vertical axis to have the smallest footprint.
#pragma once

#include "level/room_graph.h"

namespace levelproof {

[[nodiscard]] OrientedBox oriented_box_of(const std::vector<Vec3>& points);

}  // namespace levelproof
