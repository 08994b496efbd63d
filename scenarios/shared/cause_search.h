// Finds why a body cannot get somewhere. It eases the body's limits (width, jump height and so on) step by step, and
// blames the limit whose smallest easing lets a simulated run through.
#pragma once

#include <vector>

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
  double stretch = 1;  // vertical scale of the solver's world; the causes are in the level's own heights
};

// One cause for each goal, or just one if any goal will do.
[[nodiscard]] std::vector<Cause> find_causes(Workspace& workspace, const Blockage& blockage);

[[nodiscard]] Cause cause_of_shut_door(const Workspace& workspace, int door, const Vec3& position,
                                       const ProgressState& progress);

// The feet of the pose in these components that is nearest to the point.
[[nodiscard]] Vec3 nearest_ground(const MoveGraph& graph, const ComponentSet& components, const Vec3& point);

// Adds the same nodes to another reach model, and returns them; -1 for a pose that its body cannot take.
[[nodiscard]] std::vector<int> copy_nodes(const ReachModel& from, const std::vector<int>& nodes, ReachModel& to);

}  // namespace levelproof
