// Runs of the player that cover the level.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

struct Tour {
  ReachSetup setup;  // every door is open that has a key
  // The state at each tick. A new leg begins after a link, and at a spawn where the last could not go on.
  std::vector<std::vector<BodyState>> legs;
};

// It goes to a spot every few metres of the ground that the player gets to, branch by branch.
[[nodiscard]] Tour make_tour(Workspace& workspace);
// The same, made once for all checks.
[[nodiscard]] const Tour& tour_of(Workspace& workspace);

}  // namespace levelproof
