// The `lighting` check: whether the player's way is lit, and whether light stays where it belongs.
#pragma once

#include <optional>

#include "scenarios/check.h"

namespace levelproof {

[[nodiscard]] Check lighting_check();

// The memory that the level's lightmaps would take, or nothing if it has no lights. Nothing is baked.
[[nodiscard]] std::optional<double> lightmap_bytes_of(Workspace& workspace);

}  // namespace levelproof
