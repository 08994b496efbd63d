// Finds short paths over a move graph, preferring walks to jumps.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "agents/reach/landmarks.h"
#include "agents/reach/move_graph.h"

namespace levelproof {

// A weighted A* search, which keeps what it found for the next question. The graph must not change meanwhile. Paths to
// different goals share their beginnings.
class PathSearch {
 public:
  // A node in one of the `shunned` boxes is a last resort.
  PathSearch(const MoveGraph& graph, std::span<const int> starts, std::vector<Box> shunned = {},
             const Landmarks* landmarks = nullptr);

  // Empty if there is none.
  [[nodiscard]] std::vector<Hop> path_to(int goal);
  // The number of nodes that it has worked through.
  [[nodiscard]] std::size_t work() const { return work_; }

  // The cost from the start to each node, if every move could be made backwards too; 0 where there is no path.
  [[nodiscard]] static std::vector<float> two_way_costs(const MoveGraph& graph, int start);

 private:
  struct Visit {
    double cost = infinity;
    Hop from{-1, -1};  // the node before, and the move from it
    bool is_done = false;
  };
  // Most searches see a small part of a large graph.
  using Page = std::array<Visit, 512>;

  struct Open {
    float estimate;  // m, of the whole path through the node
    int node;

    // The heap has its least on top.
    friend bool operator<(const Open& a, const Open& b) {
      return a.estimate > b.estimate || (a.estimate == b.estimate && a.node > b.node);
    }
  };

  [[nodiscard]] Open open_entry(int node, double cost) const;
  void aim_at(int goal);
  void settle_next();
  Visit& visit(int node);
  void offer(int node, double cost, const Hop& from);
  void leave(int node);

  const MoveGraph& graph_;
  std::vector<Box> shunned_;
  const Landmarks* landmarks_;
  int goal_ = -1;
  std::size_t work_ = 0;
  std::vector<std::pair<int, int>> moves_from_;  // a node and a move, in order
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Open> open_;
};

// For one goal.
[[nodiscard]] inline std::vector<Hop> find_path(const MoveGraph& graph, std::span<const int> starts, int goal) {
  return PathSearch(graph, starts).path_to(goal);
}

}  // namespace levelproof
