// Walks the player over all of its reachable ground. The `camera`, `lighting`, `budget` and `creatures` checks sample
// the level along this tour.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Tour {
  ReachSetup setup;  // every door is open that has a key
  // The state at each tick. A new leg begins after a link, and at a spawn if the player could not go on.
  std::vector<std::vector<BodyState>> legs;
};

// Visits a point every few metres of the reachable ground, branch by branch.
[[nodiscard]] Tour make_tour(Workspace& workspace);
// The same, made once for all checks.
[[nodiscard]] const Tour& tour_of(Workspace& workspace);

}  // namespace levelproof
