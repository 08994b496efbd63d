// Finds short paths over a move graph, preferring walks to jumps.
#pragma once

#include <array>
#include <memory>
#include <queue>
#include <unordered_map>

#include "agents/reach/move_graph.h"

namespace levelproof {

// It spreads only as far as it is asked, and keeps what it found for the next question. The graph must not change
// meanwhile. Paths to different goals share their beginnings.
class PathSearch {
 public:
  // With an `aim`, it spreads towards that point first. A node in one of the `shunned` boxes is a last resort.
  PathSearch(const MoveGraph& graph, std::span<const int> starts, std::optional<Vec3> aim = {},
             std::vector<Box> shunned = {});

  // Empty if there is none.
  [[nodiscard]] std::vector<Hop> path_to(int goal);

 private:
  struct Visit {
    double cost = infinity;
    Hop from{-1, -1};  // the node before, and the move from it
    bool is_done = false;
  };
  // Most searches see a small part of a large graph.
  using Page = std::array<Visit, 512>;

  Visit& visit(int node);
  void offer(int node, double cost, const Hop& from);
  void leave(int node);

  const MoveGraph& graph_;
  std::optional<Vec3> aim_;
  std::vector<Box> shunned_;
  std::unordered_multimap<int, int> moves_from_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open_;
};

// For one goal.
[[nodiscard]] inline std::vector<Hop> find_path(const MoveGraph& graph, std::span<const int> starts, int goal) {
  return PathSearch(graph, starts, graph.nodes()[goal].feet).path_to(goal);
}

}  // namespace levelproof
