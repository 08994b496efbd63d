// These are the steering helpers that the creatures and the bots share.
#pragma once

#include "agents/creatures/creature.h"

namespace levelproof {

// Beyond this, the aim is behind the creature, and it must turn around.
inline constexpr double reversing_angle_rad = radians(105);

// The shorter turn from one bearing to another. Left is positive.
inline double turn_between(double from, double to) { return std::remainder(to - from, 2 * std::numbers::pi); }
inline double moved_towards(double value, double wanted, double most) {
  return value + std::clamp(wanted - value, -most, most);
}

// How much its peers push it aside: about 1 at half of `range`, where they would touch. It passes them on its right.
[[nodiscard]] Vec3 push_of_peers(const SteeringCommand& command, const Vec3& feet, const Vec3& heading, double range);

// The motion, without what would bring it nearer than `spacing` to a peer.
[[nodiscard]] Vec3 clear_of_peers(const SteeringCommand& command, const Vec3& feet, Vec3 motion, double spacing);

// The speed at which a turn by `error` still leads to the aim, and swings out by no more than the clearance.
[[nodiscard]] double turning_speed(const Body& body, const SteeringCommand& command, const Vec3& feet, double error);

// The side to which the nav grid leaves room for a turn by `error`: 1 for left, -1 for right, 0 for neither.
[[nodiscard]] int side_to_turn(const SteeringCommand& command, const Vec3& feet, double heading, double error);

// Steps the controller one tick, but stops it at the edge of a drop unless `may_drop` is set.
[[nodiscard]] BodyState step_avoiding_drops(CharacterController& controller, const BodyState& state,
                                            const Vec3& velocity, bool may_drop);

}  // namespace levelproof
