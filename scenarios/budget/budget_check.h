// The `budget` check finds where a level costs more than a device allows, in draw calls, triangles, lights or memory.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check budget_check();

}  // namespace levelproof
