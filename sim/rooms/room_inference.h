// A room graph for every level.
#pragma once

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

// The level's own, in which rooms that are only volumes have gained their columns and height maps. For a level that
// declares no rooms, they are inferred from its solids, as a body of this size would tell them apart.
[[nodiscard]] RoomGraph rooms_of(const Level& level, const World& world, const Body& body);

// The room that each mesh names, or else the one that holds it; -1 for one that lies in none, or spans several.
[[nodiscard]] std::vector<int> rooms_of_meshes(const Level& level, const RoomGraph& graph);

}  // namespace levelproof
