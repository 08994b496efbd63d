// Gives every level a room graph, by completing the declared one or by inferring one from the geometry.
#pragma once

#include "level/profile.h"
#include "sim/collision/world.h"

namespace levelproof {

// The level's own graph, with pillars and height maps added to rooms that are only volumes. If the level declares no
// rooms, they are inferred from its solids, as a body of this size would tell them apart.
[[nodiscard]] RoomGraph rooms_of(const Level& level, const World& world, const Body& body);

// The room that each mesh names, or else the one that holds it; -1 for one that lies in none, or spans several.
[[nodiscard]] std::vector<int> rooms_of_meshes(const Level& level, const RoomGraph& graph);

}  // namespace levelproof
