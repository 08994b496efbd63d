// Measures why a body does not fit where there is no route on the ground to measure along: in the air, or at its spawn.
#pragma once

#include "metrics/findings/obstacle.h"

namespace levelproof {

// The narrowest or lowest opening on a line through the air, against a flying sphere of the given radius.
[[nodiscard]] std::optional<Obstacle> tightest_opening(const World& world, const WorldState& state,
                                                       std::span<const Vec3> line, double radius);

// Why a body does not fit at its spawn, found by standing a far smaller one there.
[[nodiscard]] Cause cause_of_blocked_spawn(const World& world, const WorldState& state, const Body& body,
                                           const Vec3& spawn, const Level& level, std::string_view body_name);

}  // namespace levelproof
