// Lays out a level's lightmap atlases, with a texel density that follows the player's tour. The `lighting` check and
// the `bake` command use it.
#pragma once

#include "scenarios/shared/workspace.h"
#include "sim/lightmap/layout.h"

namespace levelproof {

[[nodiscard]] lightmap::Layout lightmap_layout_of(Workspace& workspace, const lightmap::Shadows& shadows);

// Adds the metrics of the layout, and notes on the settings that it could not follow.
void describe_layout(Workspace& workspace, const lightmap::Shadows& shadows, const lightmap::Layout& layout,
                     CheckResult& output);

}  // namespace levelproof
