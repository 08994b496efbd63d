// The table of moves. Each row gives the reach solver a bound, which says where the move could take a body, and
// attempts, which are inputs worth trying. A bound may allow too much but never too little. A failed attempt proves
// nothing.
#pragma once

#include <memory>
#include <vector>

#include "agents/moves/envelope.h"
#include "sim/collision/world.h"

namespace levelproof {

class ReachModel;
class ReachSearch;
class ReachSolver;
class Ride;
class Trial;
struct Gap;

// All moves make their commonest attempts at a gap before any makes its rarer ones.
enum class Round : std::uint8_t { Common, Uncommon, Rare };

// A move leaves out what it does not need.
struct MoveType {
  // Whether the body has the move, and the world something to use it on.
  bool (*is_in_play)(const Body&, const World&) = [](const Body&, const World&) { return true; };

  // Bounds.

  // Adds what the move allows in the air. It is called for every body, in the order of the table.
  void (*widen)(const Body&, const TakeOff&, Envelope&) = nullptr;
  // The move might save a body that has fallen further than it can survive.
  bool may_end_fall = false;
  // Whether it surely saves one that comes down with its feet there.
  bool (*breaks_fall)(const ReachModel&, const Vec3& feet) = nullptr;

  // Attempts. Both return whether the body got anywhere new.

  // For a whole path, from its start.
  bool (*travel)(Trial&) = nullptr;
  // For a gap in a path, from the take-off.
  bool (*cross)(Trial&, const Gap&, Round) = nullptr;

  // Bounds and attempts in one.

  // The things in the level that carry the body.
  void (*add_rides)(ReachModel&, std::vector<std::unique_ptr<Ride>>&) = nullptr;
  // For a move that frees the body from the ground, a search that takes the place of the solver's own.
  std::unique_ptr<ReachSearch> (*make_search)(ReachSolver&) = nullptr;

  [[nodiscard]] bool leaves_envelope() const { return add_rides != nullptr || make_search != nullptr; }
};

// The rows that are in play.
[[nodiscard]] std::vector<MoveType> moves_of(const Body& body, const World& world);

// Each is in the file of its name.
[[nodiscard]] MoveType drop_move();
[[nodiscard]] MoveType jump_move();
[[nodiscard]] MoveType air_step_move();
[[nodiscard]] MoveType swim_move();
[[nodiscard]] MoveType climb_move();
[[nodiscard]] MoveType pad_move();
[[nodiscard]] MoveType flight_move();

}  // namespace levelproof
