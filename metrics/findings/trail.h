#pragma once

#include "agents/reach/route.h"
#include "metrics/finding.h"

namespace levelproof {

// As a trail lists them.
[[nodiscard]] std::vector<int> open_doors_of(const WorldState& state);

// Plays the route once more, and keeps it in the form that reports hold. `end` gets the body's last state.
[[nodiscard]] Trail trail_of(CharacterController& controller, const Route& route, BodyState* end = nullptr);

// Adds a trail that begins where this one ends.
void append(Trail& trail, const Trail& onward);

// Of a creature, whose own controller made the run: it has no controls.
[[nodiscard]] Trail trail_through(const std::vector<Vec3>& feet, const WorldState& doors);

}  // namespace levelproof
