// Builds room graphs: from a level's volumes, and from the few facts that the rest follows from.
#pragma once

#include <optional>
#include <string_view>

#include "level/level.h"

namespace levelproof {

// Fills in what follows from the outlines, floors, ceilings and portal polygons: each room's portals and bounding
// volumes, its walls if it has none, and each portal's plane.
void complete(RoomGraph& graph);

// Gives the level its room graph: the stored one, and the rooms and portals that its volumes declare.
void declare_rooms(Level& level, std::optional<RoomGraph> stored);

// From the height map where it has a value, and else from the plane.
[[nodiscard]] double floor_height(const Room& room, const Vec3& point);
[[nodiscard]] bool holds(const Room& room, const Vec3& point);

// The mesh's own, or else "floor", "wall", "ceiling", "door" or "mixed", by the way that most of it faces.
[[nodiscard]] std::string category_of(const Mesh& mesh);

// The middle of the lowest edge of a portal.
[[nodiscard]] Vec3 threshold_of(const Portal& portal);
[[nodiscard]] std::string_view name_of(RoomKind kind);

}  // namespace levelproof
