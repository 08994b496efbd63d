// The `balance` check tests whether a multiplayer map is fair, and finds where fights happen and where there is no
// cover.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check balance_check();

}  // namespace levelproof
