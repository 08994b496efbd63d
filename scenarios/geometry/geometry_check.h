// The `geometry` check finds faults that a player sees or bumps into, though they block no route.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check geometry_check();

}  // namespace levelproof
