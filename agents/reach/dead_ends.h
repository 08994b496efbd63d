// Finds traps: the components that a body can enter, but from which it cannot get back to any of the given homes.
#pragma once

#include <vector>

#include "agents/reach/evident_ways.h"
#include "agents/reach/solver.h"

namespace levelproof {

struct DeadEnd {
  int node;     // where the body ends up
  double area;  // m^2
  Box bounds;
  Answer can_die = Answer::Undecided;  // from all of it, which is a way out in a game that respawns the player
};

struct DeadEnds {
  std::vector<DeadEnd> traps;      // a proven way in, and no possible way home
  std::vector<DeadEnd> undecided;  // the way in or the way home is neither proven nor ruled out
  std::vector<int> trapped_components;
  std::vector<int> homes;     // those given, and the components with an evident way to one
  std::vector<int> examined;  // the components that are not proven to lead home
  int passed_over = 0;        // places among fine detail that were left undecided, since the verdict is a fail anyway
};

struct DeadEndOptions {
  SafeEnding harmless = SafeEnding::AtEnds;
  bool has_failed = false;  // the verdict is a fail, whatever is found
  bool are_traps_errors = true;
  bool is_glance = false;  // it finds only what the coarse grid and a few tries decide
};

// `possible` are the components that the body might get to from `starts` but is not proven to. The `excused` ones are
// not examined, nor the possible ones with an evident way to a harmless ending.
[[nodiscard]] DeadEnds find_dead_ends(ReachSolver& solver, const std::vector<int>& starts,
                                      const std::vector<int>& homes, const std::vector<int>& possible,
                                      const std::vector<int>& excused, const DeadEndOptions& options);

// Whether the body can get from the node to a kill volume, a fatal drop or the void.
[[nodiscard]] Answer can_die_from(ReachSolver& solver, int node, std::int64_t max_steps = Flood::unlimited);

}  // namespace levelproof
