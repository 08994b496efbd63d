// Finds nodes of a move graph by their position, and carries them over to another reach model.
#pragma once

#include "agents/reach/model.h"

namespace levelproof {

// The centre of the bounds of the node's component.
[[nodiscard]] inline Vec3 middle_of_ground(const MoveGraph& graph, int node) {
  return graph.bounds_of(graph.component_of(node)).centre();
}

// The pose in these components that is nearest to the point, or -1.
[[nodiscard]] int nearest_pose(const MoveGraph& graph, const ComponentSet& components, const Vec3& point);

// Adds the same nodes to another reach model, and returns them; -1 for a pose that its body cannot take.
[[nodiscard]] std::vector<int> copy_nodes(const ReachModel& from, const std::vector<int>& nodes, ReachModel& to);

}  // namespace levelproof
