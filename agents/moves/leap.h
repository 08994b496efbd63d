// What the attempts at a gap share: a run-up, a take-off, and steering in the air until the body lands.
#pragma once

#include <span>

#include "agents/moves/move_type.h"
#include "agents/reach/trial.h"

namespace levelproof {

enum class Steering : std::uint8_t {
  Brake,      // straight to the aim, and stop over it
  Overshoot,  // straight on at full speed
  RiseFirst,  // up, and only then across
  Follow,     // by the bends of the possible path
};

struct Leap {
  Round round;
  double run_up;  // body radii from the proposed take-off towards the aim; it stops at a drop
  Steering steering;
};

// Tries the leaps of this round in turn. `take_off` has the buttons of their first tick.
bool try_leaps(Trial& trial, const Gap& gap, Round round, std::span<const Leap> leaps, const Input& take_off);

}  // namespace levelproof
