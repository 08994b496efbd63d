// Builds a room graph from a level's volumes or its stored graph, and answers queries about rooms and portals.
#pragma once

#include <optional>
#include <string_view>

#include "level/level.h"

namespace levelproof {

// Derives the rest of the graph from the outlines, floors, ceilings and portal polygons: each room's portals and
// bounding volumes, its walls if it has none, and each portal's plane.
void complete(RoomGraph& graph);

// Gives the level its room graph: the stored one, and the rooms and portals that its volumes declare.
void declare_rooms(Level& level, std::optional<RoomGraph> stored);

// Uses the room's height map where that has a value, and its floor plane elsewhere.
[[nodiscard]] double floor_height(const Room& room, const Vec3& point);
[[nodiscard]] bool holds(const Room& room, const Vec3& point);

// The mesh's own category, or else "door", or "floor", "wall", "ceiling" or "mixed" by where most of it faces.
[[nodiscard]] std::string category_of(const Mesh& mesh);

// The middle of the lowest edge of a portal.
[[nodiscard]] Vec3 threshold_of(const Portal& portal);
[[nodiscard]] std::string_view name_of(RoomKind kind);

}  // namespace levelproof
