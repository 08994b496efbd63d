#include "agents/reach/landmarks.h"

#include "agents/reach/path_search.h"

namespace levelproof {

// Each is the node that is furthest from those before it.
Landmarks::Landmarks(const MoveGraph& graph, int node) : costs_(graph.nodes().size()) {
  std::vector<float> to_nearest = PathSearch::two_way_costs(graph, node);
  for (int landmark = 0; landmark < count; ++landmark) {
    const auto furthest = static_cast<int>(std::ranges::max_element(to_nearest) - to_nearest.begin());
    const std::vector<float> costs = PathSearch::two_way_costs(graph, furthest);
    for (std::size_t i = 0; i < costs.size(); ++i) {
      costs_[i][landmark] = costs[i];
      to_nearest[i] = landmark == 0 ? costs[i] : std::min(to_nearest[i], costs[i]);
    }
  }
}

float Landmarks::least_cost(int from, int to) const {
  if (std::max(from, to) >= std::ssize(costs_)) return 0;
  float least = 0;
  for (int i = 0; i < count; ++i) least = std::max(least, std::abs(costs_[from][i] - costs_[to][i]));
  return least;
}

}  // namespace levelproof
