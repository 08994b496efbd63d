// The `portals` check tests that the declared rooms and portals agree with what can be seen.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check portals_check();

}  // namespace levelproof
