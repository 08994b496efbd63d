// A route is a path that a body really travelled: a start state and the inputs for each tick. This module makes
// and replays routes.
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
// Another body keeps to the route, which has these states, from `start` on. Returns where it ends, if it gets there.
[[nodiscard]] std::optional<BodyState> shadow(CharacterController& follower, const BodyState& start, const Route& route,
                                              std::span<const BodyState> states);
// m travelled, without the teleports.
[[nodiscard]] double length_of(std::span<const BodyState> states);
[[nodiscard]] double length_of(const Route& route, std::span<const BodyState> states);

// Adds a route that begins where this one ends.
void append(Route& route, const Route& onward);

struct FollowedPath {
  std::optional<Route> route;       // nothing if the body failed
  std::size_t failed_hop = 0;       // where it did
  std::vector<BodyState> states{};  // as `replay` would give them
};

enum class Shortcuts : std::uint8_t { Taken, None };

// Travels the hops, from at or next to the first. With shortcuts, it walks straight from corner to corner.
[[nodiscard]] FollowedPath follow_path(const ReachModel& model, CharacterController& controller, const BodyState& start,
                                       std::span<const Hop> path, Shortcuts shortcuts = Shortcuts::Taken);

}  // namespace levelproof
