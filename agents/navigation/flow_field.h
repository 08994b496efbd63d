// A flow field holds the paths from all of a nav grid to one node. Its Dijkstra search spreads only as far as asked.
#pragma once

#include "agents/navigation/nav_grid.h"
#include "core/shortest_paths.h"

namespace levelproof {

class FlowField {
 public:
  enum class Style : std::uint8_t {
    Shortest,
    Roomy,  // it keeps off walls where that costs little
  };

  FlowField(const NavGrid& nav_grid, Style style) : nav_grid_(nav_grid), style_(style) {}

  // With `rooms`, it spreads only through those that are set, and through what lies in none.
  void aim_at(int goal, std::vector<bool> rooms = {});
  [[nodiscard]] int goal() const { return goal_; }

  // m, or infinity.
  [[nodiscard]] double cost_from(int node);
  // The node after one whose cost is known; -1 after the goal.
  [[nodiscard]] int after(int node) const { return paths_.from_of(node); }
  // The nodes whose cost is known, nearest first. They include all within `range`.
  [[nodiscard]] const std::vector<int>& nodes_within(double range);
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  // False if there is no further node within the range.
  bool settle_next(float range);

  const NavGrid& nav_grid_;
  Style style_;
  int goal_ = -1;
  std::int64_t work_ = 0;
  std::vector<bool> rooms_;
  ShortestPaths<float> paths_;
  std::vector<int> settled_;
};

}  // namespace levelproof
