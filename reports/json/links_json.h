// Writes links.json: the player's proven jumps, drops and rides, as off-mesh links for a game's navmesh.
#pragma once

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string links_json(const Report& report);

}  // namespace levelproof
