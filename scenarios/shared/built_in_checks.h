// Each built-in check is defined in the folder of its name, and listed in scenarios/runner/check.cpp.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check reach_check();
[[nodiscard]] Check geometry_check();
[[nodiscard]] Check creatures_check();
[[nodiscard]] Check camera_check();
[[nodiscard]] Check portals_check();
[[nodiscard]] Check lighting_check();
[[nodiscard]] Check budget_check();
[[nodiscard]] Check balance_check();
[[nodiscard]] Check streaming_check();

}  // namespace levelproof
