// The lightmaps of a level, laid out for the way that it is played.
#pragma once

#include <string>
#include <vector>

#include "scenarios/shared/workspace.h"
#include "sim/lightmap/layout.h"

namespace levelproof {

// Also fills in Workspace::lightmap_bytes.
[[nodiscard]] lightmap::Layout lightmap_layout_of(Workspace& workspace, const lightmap::Shadows& shadows);

// Adds the metrics of the layout, and notes on the settings that it could not follow.
void describe_layout(Workspace& workspace, const lightmap::Shadows& shadows, const lightmap::Layout& layout,
                     CheckResult& output);

}  // namespace levelproof
