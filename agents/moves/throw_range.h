// Computes an upper bound on where a jump pad or a teleporter can throw a body. A wall can turn a throw in any
// direction but cannot add speed, so the bound is one envelope all around the launcher, followed through the spans.
#pragma once

#include "agents/moves/ride.h"

namespace levelproof {

// How a launcher lets the body go.
struct Throw {
  Box feet;  // where
  Vec3 velocity;
};

[[nodiscard]] Throw throw_of(const ReachModel& model, int launcher);

// The nodes of the targets that the body might touch while it is inside the launcher, where there are no spans.
[[nodiscard]] std::vector<int> targets_within(const ReachModel& model, int launcher);

[[nodiscard]] RideRange range_of_throw(const ReachModel& model, int launcher, std::span<const int> outlets);

}  // namespace levelproof
