// The table of moves. Each row gives the reach solver a bound, which says where the move could take a body, and
// attempts, which are inputs worth trying. A bound may allow too much but never too little. A failed attempt proves
// nothing.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "agents/moves/envelope.h"
#include "sim/collision/world.h"

namespace levelproof {

class ReachModel;
class ReachSearch;
class ReachSolver;
class Ride;
class Trial;
struct AirRun;
struct Gap;
struct Input;
struct Leaper;

// All moves make their commonest attempts at a gap before any makes its rarer ones.
enum class Round : std::uint8_t { Common, Uncommon, Rare };

// What a body needs its moves for.
enum class Purpose : std::uint8_t { Gap, Ledge };

// The nodes that a complete flood from the starts has left possible.
struct Confinement {
  std::span<const int> starts;
  std::span<const int> nodes;
  std::function<bool(int foothold)> has_reached;
  std::span<const std::unique_ptr<Ride>> rides;
};

// A move leaves out what it does not need.
struct MoveType {
  // Of a move that the player chooses to make, and that `remove` can take away.
  std::string_view name{};
  // Whether the body has the move, and the world something to use it on.
  bool (*is_in_play)(const Body&, const World&) = [](const Body&, const World&) { return true; };
  void (*remove)(Body&) = nullptr;
  // Its part in a cause, such as "a dash"; empty if it does not serve the purpose.
  std::string (*describe)(const Body&, Purpose) = nullptr;

  // Bounds.

  // Adds what the move allows in the air. It is called for every body, in the order of the table.
  void (*widen)(const Body&, const TakeOff&, Envelope&) = nullptr;
  // Appends the places in the square where the body can take off again in the air.
  void (*add_rebounds)(const ReachModel&, const Square&, std::vector<Rebound>&) = nullptr;
  // For a limit that the flood does not know: clears the flags of the nodes that it puts out of reach.
  void (*rule_out)(const ReachModel&, const Confinement&, std::vector<bool>& is_possible) = nullptr;
  // The move might save a body that has fallen further than it can survive.
  bool may_end_fall = false;
  // Whether it surely saves one that comes down with its feet there.
  bool (*breaks_fall)(const ReachModel&, const Vec3& feet) = nullptr;

  // Attempts. Both return whether the body got anywhere new.

  // For a whole path, from its start.
  bool (*travel)(Trial&) = nullptr;
  // For a gap in a path, from the take-off.
  bool (*cross)(Leaper&, const Gap&, Round) = nullptr;

  // The move's part in a leap (leap.h), which it shares with any others.

  // Before the take-off.
  void (*prepare)(AirRun&) = nullptr;
  // In each tick from then on.
  void (*press)(AirRun&, Input&) = nullptr;
  // It makes the leap shorter, so the others are also tried together without it.
  bool shortens = false;

  // Bounds and attempts in one.

  // The things in the level that carry the body.
  void (*add_rides)(ReachModel&, std::vector<std::unique_ptr<Ride>>&) = nullptr;
  // For a move that frees the body from the ground, a search that takes the place of the solver's own.
  std::unique_ptr<ReachSearch> (*make_search)(ReachSolver&) = nullptr;

  // Whether it is one that a plain body lacks, and that is made in a leap.
  [[nodiscard]] bool is_extra() const { return press != nullptr && remove != nullptr; }
  [[nodiscard]] bool leaves_envelope() const { return add_rides != nullptr || make_search != nullptr; }
};

// The rows that are in play.
[[nodiscard]] std::vector<MoveType> moves_of(const Body& body, const World& world);

// The moves that serve the purpose besides one jump, such as "two jumps and a dash"; empty if there are none.
[[nodiscard]] std::string means_of(const Body& body, const World& world, Purpose purpose);

// Each is in the file of its name.
[[nodiscard]] MoveType run_up_move();
[[nodiscard]] MoveType sprint_move();
[[nodiscard]] MoveType slow_fall_move();
[[nodiscard]] MoveType short_jump_move();
[[nodiscard]] MoveType coyote_move();
[[nodiscard]] MoveType wall_jump_move();
[[nodiscard]] MoveType air_jump_move();
[[nodiscard]] MoveType dash_move();
[[nodiscard]] MoveType mantle_move();
[[nodiscard]] MoveType glide_move();
[[nodiscard]] MoveType mover_move();
[[nodiscard]] MoveType rush_move();
[[nodiscard]] MoveType drop_move();
[[nodiscard]] MoveType jump_move();
[[nodiscard]] MoveType air_step_move();
[[nodiscard]] MoveType swim_move();
[[nodiscard]] MoveType climb_move();
[[nodiscard]] MoveType pad_move();
[[nodiscard]] MoveType flight_move();

}  // namespace levelproof
