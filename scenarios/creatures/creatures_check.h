// The `creatures` check tests that each creature gets where it must, and can chase, patrol and retreat.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check creatures_check();

}  // namespace levelproof
