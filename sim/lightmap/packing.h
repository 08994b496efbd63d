// Packs charts into atlases along the room graph, so that neighbouring rooms share one.
#pragma once

#include "sim/lightmap/layout.h"

namespace levelproof::lightmap {

// Sets each chart's atlas and position. An atlas is at most `max_size` on a side, and is cropped to its contents.
[[nodiscard]] std::vector<AtlasSize> pack(std::vector<Chart>& charts, const RoomGraph& graph, int max_size);

}  // namespace levelproof::lightmap
