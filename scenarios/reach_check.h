// The `reach` check: whether the player can get everywhere it must, and nowhere that it must not.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check reach_check();

}  // namespace levelproof
