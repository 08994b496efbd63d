#pragma once

#include "level/level.h"

namespace levelproof {

// Sixteen hex digits from all that the checks can see of the level, whichever files it came from. Not from its name.
[[nodiscard]] std::string hash_of(const Level& level);

}  // namespace levelproof
