// A route is a path that a body really travelled: a start state and the inputs for each tick. This module makes,
// replays and shortens routes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agents/reach/model.h"

namespace levelproof {

struct Route {
  struct Leg {
    BodyState start;
    std::vector<Input> inputs;
    const Target* ends_at = nullptr;  // null if it ends by standing somewhere
    std::vector<BodyState> ride{};    // a throw that ends at `start`, which a bot takes as an off-mesh link
  };
  std::vector<Leg> legs;   // a teleport lies between each two
  bool is_on_foot = true;  // no jump, drop, flight or teleport
};

// The state before the first tick and after each one.
[[nodiscard]] std::vector<BodyState> replay(CharacterController& controller, const Route::Leg& leg);
[[nodiscard]] std::vector<BodyState> replay(CharacterController& controller, const Route& route);
// Whether another body can keep to the route that `leader` made, from `start` to its end.
[[nodiscard]] bool can_follow(CharacterController& follower, const BodyState& start, CharacterController& leader,
                              const Route& route);
// m travelled, without the teleports.
[[nodiscard]] double length_of(std::span<const BodyState> states);
[[nodiscard]] double length_of(CharacterController& controller, const Route& route);

// Adds a route that begins where this one ends.
void append(Route& route, const Route& onward);

// Travels the hops, from at or next to the first. If the body fails, `failed_hop` says at which.
[[nodiscard]] std::optional<Route> follow_path(const ReachModel& model, CharacterController& controller,
                                               const BodyState& start, std::span<const Hop> path,
                                               std::size_t& failed_hop);

// Walks from corner to corner, and then on to the goal node, if the body can.
[[nodiscard]] std::optional<Route> follow_corners(const ReachModel& model, CharacterController& controller,
                                                  const BodyState& start, std::span<const Vec3> corners, int goal);

// Replaces stretches of the route with straight walks where the body can make them. More passes pull it tauter.
[[nodiscard]] Route shortened(CharacterController& controller, Route route, int passes);

}  // namespace levelproof
