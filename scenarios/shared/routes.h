// Finds short routes between two points, and proves each by moving the body along it.
#pragma once

#include "scenarios/shared/workspace.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {

// The route pulled taut, or Detour's if the body can walk that one and it is shorter. `passes` is for shortened().
[[nodiscard]] Route tightened(const ReachModel& model, CharacterController& controller, Navmesh& navmesh,
                              const Route& route, int goal, int passes);

struct PathResult {
  Answer answer;
  double length = 0;  // m, if proven
};

// The body's route between each pair of points, which settle like spawns. One where it cannot stand has no route. It
// fetches no keys.
[[nodiscard]] std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                                 const std::vector<std::pair<Vec3, Vec3>>& pairs);

}  // namespace levelproof
