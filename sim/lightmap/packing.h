// Packs charts into atlases along the room graph, so that neighbouring rooms share one.
#pragma once

#include "sim/lightmap/layout.h"

namespace levelproof::lightmap {

// Gives each chart its place. An atlas is at most `most_size` each way, and is cut down to what it holds.
[[nodiscard]] std::vector<AtlasSize> pack(std::vector<Chart>& charts, const RoomGraph& graph, int most_size);

}  // namespace levelproof::lightmap
