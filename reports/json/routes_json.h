// Writes routes.json: the player's proven routes tick by tick, for a game's own controller to follow.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string routes_json(const Report& report);

}  // namespace levelproof
