// The shortest-path search, against Floyd and Warshall's method.
#include "core/shortest_paths.h"

#include <gmock/gmock.h>

#include "core/random.h"

namespace levelproof {
namespace {

constexpr int node_count = 40;
constexpr int node_spacing = 37;  // spreads the nodes over several pages
constexpr double no_edge = std::numeric_limits<double>::infinity();
using Lengths = std::array<std::array<double, node_count>, node_count>;

// Whole lengths make ties common, and add up exactly.
Lengths random_graph(Random& random) {
  Lengths lengths{};
  for (auto& row : lengths) {
    for (double& length : row) length = random.below(12) == 0 ? random.below(9) : no_edge;
  }
  return lengths;
}

Lengths all_pairs(Lengths best) {
  for (int via = 0; via < node_count; ++via) {
    best[via][via] = 0;
    for (auto& row : best) {
      for (int to = 0; to < node_count; ++to) row[to] = std::min(row[to], row[via] + best[via][to]);
    }
  }
  return best;
}

template <typename Cost>
void expect_shortest_paths() {
  Random random(1);
  ShortestPaths<Cost> paths;
  for (int start = 0; start < node_count; ++start) {
    const Lengths lengths = random_graph(random);
    const auto range = static_cast<Cost>(start);
    paths.clear();
    paths.offer(start * node_spacing, 0, -1);
    for (int at = paths.settle_next_within(range); at >= 0; at = paths.settle_next_within(range)) {
      for (int to = 0; to < node_count; ++to)
        paths.offer(to * node_spacing, paths.cost_of(at) + static_cast<Cost>(lengths[at / node_spacing][to]), at);
    }
    const Lengths best = all_pairs(lengths);
    for (int goal = 0; goal < node_count; ++goal) {
      const std::vector<int> path = paths.path_to(goal * node_spacing);
      ASSERT_EQ(!path.empty(), best[start][goal] <= range);
      if (path.empty()) continue;
      double length = 0;
      for (std::size_t i = 1; i < path.size(); ++i)
        length += lengths[path[i - 1] / node_spacing][path[i] / node_spacing];
      EXPECT_EQ(path.front(), start * node_spacing);
      EXPECT_EQ(length, best[start][goal]);
      EXPECT_EQ(paths.cost_of(path.back()), length);
    }
  }
}

TEST(ShortestPaths, AreFoundWithinTheRangeEachTimeThatTheSearchIsUsed) {
  expect_shortest_paths<float>();
  expect_shortest_paths<double>();
}

}  // namespace
}  // namespace levelproof
