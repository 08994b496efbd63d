// Handles link markers: the pairs of ends that stand for ladders, lifts and teleporters.
#pragma once

#include <optional>

#include "agents/character/controller.h"

namespace levelproof {

// The end of a ladder lies against a wall, or out over the drop. The body steps off at the nearest ground within its
// reach that is at about that height; failing that, it drops to whatever is below.
[[nodiscard]] std::optional<BodyState> step_off(CharacterController& controller, const Vec3& end);

[[nodiscard]] inline bool are_two_ends(const Marker& a, const Marker& b) {
  return a.kind == MarkerKind::Link && b.kind == MarkerKind::Link && a.id == b.id && a.far_end != b.far_end;
}

// Whether the link can be taken in this direction, whatever the player's team. The markers are its two ends.
[[nodiscard]] inline bool leads_to(const Marker& entrance, const Marker& exit) {
  return !(entrance.far_end && exit.one_way) && entrance.team.empty() && exit.team.empty();
}

}  // namespace levelproof
