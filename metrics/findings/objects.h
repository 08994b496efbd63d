// Tells which of the user's objects makes an obstacle, so that a finding can name it.
#pragma once

#include <span>

#include "level/level.h"

namespace levelproof {

// Whether its name or its category says that it is a wall, a floor or the like.
[[nodiscard]] bool is_architecture(const std::string& name, const std::string& category);

// The names of the solids whose surfaces pass through the points, each once. A prop is likelier to be misplaced than
// architecture, or than a frame round all the points, so it comes first, and else the smaller does.
[[nodiscard]] std::vector<std::string> objects_at(const Level& level, std::span<const Vec3> points);

// The name of the kill volume that a point lies in or on; empty if there is none.
[[nodiscard]] std::string hazard_at(const Level& level, const Vec3& point);

// The name of the solid that a point lies inside, if one is found.
[[nodiscard]] std::vector<std::string> objects_around(const Level& level, const Vec3& point);

}  // namespace levelproof
