// The last resort where a way is neither travelled nor ruled out: a best-first search of seeded random play, with the
// real controller. It finds the ways round corners, up walls and between movers that no planned attempt takes.
#pragma once

#include "agents/moves/leap.h"

namespace levelproof {

struct PlayGoal {
  Vec3 aim;
  const Target* target = nullptr;  // a touch of it ends the play
  std::vector<Vec3> guides{};      // points that a possible path passes
  // Whether the play may end in this state. If so, `accept` has the last word, and gets the inputs from the start.
  std::function<bool(const BodyState&)> may_end;
  std::function<bool(std::span<const Input>)> accept = [](std::span<const Input>) { return true; };
  std::int64_t max_ticks = 400'000;
};

// Returns whether some play was accepted.
bool play_freely(CharacterController& controller, const BodyState& start, const PlayGoal& goal);

}  // namespace levelproof
