// Finds why a body cannot get somewhere. It eases the body's limits (width, jump height and so on) step by step, and
// blames the limit whose smallest easing lets a simulated run through.
#pragma once

#include <vector>

#include "agents/reach/nodes.h"
#include "metrics/findings/obstacle.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// The nodes are those of `solver`, in which no route from the starts to the goals is possible.
struct Blockage {
  ReachSolver& solver;
  std::vector<int> starts;
  std::vector<int> goals;
  Box window;                     // where to look
  const ProgressState& progress;  // everything that the player can do; it explains why a door stays shut
  bool any_goal_will_do = false;
  std::string body{player_body};
  double stretch = 1;        // vertical scale of the solver's world; the causes are in the level's own heights
  bool is_mild = false;      // no extreme easing, and no climb onto walls: those are seldom the way that was meant
  bool keeps_doors = false;  // it seeks only what could be mended with the shut doors left as they are
};

struct Diagnosis {
  Cause cause;
  int beyond = -1;       // a node of the solver on the far side of the obstacle, if one is known
  bool is_found = true;  // if not, the cause only tells how near the body gets
};

// One for each goal, or just one if any goal will do.
[[nodiscard]] std::vector<Diagnosis> find_causes(Workspace& workspace, const Blockage& blockage);

[[nodiscard]] Cause cause_of_shut_door(const Workspace& workspace, int door, const Vec3& position,
                                       const ProgressState& progress);

}  // namespace levelproof
