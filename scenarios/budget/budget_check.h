// The `budget` check: where a level is too heavy for a device.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check budget_check();

}  // namespace levelproof
