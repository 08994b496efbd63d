#pragma once

#include <string>

#include "level/level.h"

namespace levelproof::evolve {

// A square PNG of the level from above, in its materials' colours, with shadows and its markers. North is up.
[[nodiscard]] std::string aerial_png(const Level& level);

}  // namespace levelproof::evolve
