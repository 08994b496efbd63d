// Draws map.png: a top-down plan of each storey, with a legend and the findings.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string map_png(const Level& level, const Report& report);

// What a plan should show: the ground and the targets with a margin, and not a backdrop or an endless plane.
[[nodiscard]] Box extent_of(const Level& level, const Report& report);

}  // namespace levelproof
