// Draws rooms.png for `inspect`: the rooms, portals and columns over the level's walls, with a plan for each storey.
#pragma once

#include <string>

#include "level/level.h"

namespace levelproof {

[[nodiscard]] std::string rooms_png(const Level& level, const RoomGraph& graph);

}  // namespace levelproof
