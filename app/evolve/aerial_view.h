// Draws a city for `evolve` as a square PNG, from above with north up, with its materials, shadows and markers.
#pragma once

#include <string>

#include "level/level.h"

namespace levelproof::evolve {

[[nodiscard]] std::string aerial_png(const Level& level);

}  // namespace levelproof::evolve
