// Finds short routes between two points, and proves each by moving the body along it.
#pragma once

#include "scenarios/shared/workspace.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {

struct ProvenRoute {
  Answer answer = Answer::Undecided;
  Route route{};  // the rest is set only if the answer is Proven
  int goal = -1;  // the node at which it ends
  Vec3 start_feet{};
  Vec3 goal_feet{};
};

// Both points settle onto the floor as spawns do. If the body cannot stand at either, the answer is Impossible.
[[nodiscard]] ProvenRoute prove_route(ReachSolver& solver, const Vec3& from, const Vec3& to);

// The route pulled taut, or Detour's if the body can walk that one and it is shorter. `passes` is for shortened().
[[nodiscard]] Route tightened(const ReachModel& model, CharacterController& controller, Navmesh& navmesh,
                              const Route& route, int goal, int passes);

struct PathResult {
  Answer answer;
  double length = 0;  // m, if proven
};

// The body's route between each pair of points. It fetches no keys.
[[nodiscard]] std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                                 const std::vector<std::pair<Vec3, Vec3>>& pairs);

}  // namespace levelproof
