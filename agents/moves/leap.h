// What the attempts at a gap share: a run-up, a take-off, and steering in the air until the body lands.
#pragma once

#include <functional>
#include <span>

#include "agents/character/input_driver.h"
#include "agents/moves/move_type.h"

namespace levelproof {

// A stretch of a path through the air.
struct Gap {
  struct Bend {
    Vec3 point;
    double ceiling;  // the feet must be this low before the body goes on
  };
  Vec3 aim;
  Vec3 heading;  // level, from the take-off
  std::vector<Bend> bends{};
  std::vector<Rebound> rebounds{};
  bool ends_in_a_touch = false;                // so the feet need not get to the aim
  std::function<Vec3(int tick)> moving_aim{};  // in place of `aim`, if that is on a mover
};

// A body that is to cross a gap.
struct Leaper {
  InputDriver& driver;
  std::function<bool()> has_crossed;

  // Lets `steer` drive the body, and puts it back unless it has then crossed.
  template <typename Steer>
  bool attempt(const Steer& steer) {
    const InputDriver::Checkpoint before = driver.checkpoint();
    steer();
    if (has_crossed()) return true;
    driver.rewind(before);
    return false;
  }
};

enum class Steering : std::uint8_t {
  Brake,      // straight to the aim, and stop over it
  Overshoot,  // straight on at full speed
  RiseFirst,  // up, and only then across
  Follow,     // by the bends of the possible path
};

// When the body makes the moves that it has in the air.
enum class Timing : std::uint8_t {
  Best,   // so that it stays up longest, and only as far as it needs them
  Early,  // at each apex
  Late,   // once it has sunk under whatever may be in the way
};

struct Leap {
  Round round;
  double run_up;  // body radii from the proposed take-off towards the aim; it stops at a drop
  Steering steering;
  bool jumps = true;
  Timing timing = Timing::Best;
};

// One leap, as the moves that take part in it see it.
struct AirRun {
  InputDriver& driver;
  const Gap& gap;
  const Leap& leap;
  const Body& body;  // with only those moves
  Vec3 aim = gap.aim;
  int tick = 0;
  std::size_t rebounds = 0;  // made so far

  [[nodiscard]] const BodyState& state() const { return driver.state(); }
  // Straight on along the heading.
  [[nodiscard]] Input running(double speed) const {
    return {.velocity = gap.heading * speed, .buttons = {.sprint = speed > body.speed}};
  }
  // m that the moves which the body has left can lift it.
  [[nodiscard]] double rise_in_reserve() const;
  // Whether it gets over the aim with no further move.
  [[nodiscard]] bool will_get_there() const;
  // Whether the next move in the air is due.
  [[nodiscard]] bool is_move_due() const;
};

// Tries the leaps of this round in turn, with no move but the jump.
bool try_leaps(Leaper& leaper, const Gap& gap, Round round, std::span<const Leap> leaps);

// Lets the moves try the gap, round by round as far as `last`: each by itself, and then together.
bool cross_gap(Leaper& leaper, std::span<const MoveType> moves, const Gap& gap, Round last = Round::Rare);

// Steers on to the aim from wherever the body is, with all moves that help.
void fly_on(InputDriver& driver, std::span<const MoveType> moves, const Gap& gap);

// Whether the envelope has room for a leap from the feet to the aim.
[[nodiscard]] bool is_in_range(const Body& body, const Envelope& envelope, const Vec3& feet, const Vec3& aim,
                               bool ends_in_a_touch);

}  // namespace levelproof
