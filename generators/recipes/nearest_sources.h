// Finds the source that is nearest to each node in a straight line, by handing it on from neighbour to neighbour.
#pragma once

#include "core/shortest_paths.h"

namespace levelproof::stages {

// By node; -1 where none gets to. Of two sources that are as near, the lower number wins.
template <typename IsSource, typename NeighboursOf, typename Apart>
std::vector<int> nearest_sources(int count, const IsSource& is_source, const NeighboursOf& neighbours_of,
                                 const Apart& apart) {
  ShortestPaths<std::pair<double, int>, int, double> paths;  // the cost is the distance and the source
  for (int node = 0; node < count; ++node) {
    if (is_source(node)) paths.offer(node, {0, node}, -1, 0);
  }
  std::vector<int> nearest(count, -1);
  for (int node = paths.settle_next(); node >= 0; node = paths.settle_next()) {
    const int source = nearest[node] = paths.cost_of(node).second;
    for (const int next : neighbours_of(node)) {
      const double distance = apart(next, source);
      paths.offer(next, {distance, source}, node, distance);
    }
  }
  return nearest;
}

}  // namespace levelproof::stages
