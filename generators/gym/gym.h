#pragma once

#include "generators/generator.h"

namespace levelproof {

// A hall with a lane for each obstacle, in sizes round the limits of the order's body, and a goal behind each.
[[nodiscard]] Generator gym_generator();

}  // namespace levelproof
