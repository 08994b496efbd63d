// Finds short routes between two points, and proves each by moving the body along it.
#pragma once

#include "scenarios/shared/workspace.h"

namespace levelproof {

struct PathResult {
  Answer answer = Answer::Undecided;
  double length = 0;  // m, if proven
};

// The body's route between each pair of points, which settle like spawns. One where it cannot stand has no route. It
// fetches no keys. If the workspace is stopped, the pairs that are left are undecided.
[[nodiscard]] std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                                 const std::vector<std::pair<Vec3, Vec3>>& pairs);

}  // namespace levelproof
