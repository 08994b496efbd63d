// Short routes that a body really travelled.
#pragma once

#include <optional>
#include <vector>

#include "scenarios/workspace.h"

namespace levelproof {

// The shorter of the move graph's way and Detour's, if the body can walk that one. `passes` is for shortened().
[[nodiscard]] std::optional<Route> short_route(Survey& survey, Navmesh& navmesh, int start, int goal, int passes);

struct PathResult {
  Answer answer;
  double length = 0;  // m, if proven
};

// The body's route between each pair of points, which settle like spawns. One where it cannot stand has no route.
[[nodiscard]] std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                                 const std::vector<std::pair<Vec3, Vec3>>& pairs);

}  // namespace levelproof
