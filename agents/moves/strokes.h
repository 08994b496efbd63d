// What swimming and climbing share: a medium, which is water or a ladder, holds the body up and lets it move freely.
#pragma once

#include "agents/moves/move_type.h"
#include "agents/reach/trial.h"

namespace levelproof {

// Whether the world has water, or else a ladder, that can hold the body up.
[[nodiscard]] bool has_medium(const Body& body, const World& world, bool is_water);

void widen_by_leap_from_medium(const Body& body, const TakeOff& take_off, Envelope& envelope);

// If the last medium on the path is of this kind, follows the path to there and tries each way to get ashore.
bool travel_through_medium(Trial& trial, bool is_water);

}  // namespace levelproof
