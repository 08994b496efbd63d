// The `lighting` check tests that the player's routes are lit, and that no light leaks between rooms.
#pragma once

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check lighting_check();

// The memory that the level's lightmaps would take, or nothing if it has no lights. Nothing is baked.
[[nodiscard]] std::optional<double> lightmap_bytes_of(Workspace& workspace);

}  // namespace levelproof
