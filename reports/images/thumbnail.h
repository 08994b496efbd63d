#pragma once

#include "scenarios/report.h"

namespace levelproof {

// The whole level from above and aside, in sunlight, with its ceilings taken off and a dot on each marker.
[[nodiscard]] Picture thumbnail_of(const Level& level, int width, int height);

}  // namespace levelproof
