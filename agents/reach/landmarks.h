// Lower bounds on the costs of paths, from their costs to a few far-flung nodes: ALT (Goldberg and Harrelson, 2005).
// With them a search through a maze keeps to the right corridors, where the straight line would have it try most.
#pragma once

#include <array>
#include <vector>

#include "agents/reach/move_graph.h"

namespace levelproof {

class Landmarks {
 public:
  // Each costs one search of the whole graph.
  static constexpr int count = 8;

  // They cover all that links and moves join to `node`, in either direction.
  Landmarks(const MoveGraph& graph, int node);

  // It is 0 for a node that is not covered, or was added later.
  [[nodiscard]] float least_cost(int from, int to) const;

 private:
  std::vector<std::array<float, count>> costs_;  // by node
};

}  // namespace levelproof
