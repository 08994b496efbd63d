// The `balance` check: whether a map is fair, where fights happen, and where there is no cover.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check balance_check();

}  // namespace levelproof
