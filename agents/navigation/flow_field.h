// A flow field holds the paths from all of a nav grid to one node. Its Dijkstra search spreads only as far as asked.
#pragma once

#include "agents/navigation/nav_grid.h"

namespace levelproof {

class FlowField {
 public:
  enum class Style : std::uint8_t {
    Shortest,
    Roomy,  // it keeps off walls where that costs little
  };

  FlowField(const NavGrid& nav_grid, Style style)
      : nav_grid_(nav_grid), style_(style), visits_(nav_grid.nodes().size()) {}

  // With `rooms`, it spreads only through those that are set, and through what lies in none.
  void aim_at(int goal, std::vector<bool> rooms = {});
  [[nodiscard]] int goal() const { return goal_; }

  // m, or infinity.
  [[nodiscard]] double cost_from(int node);
  // The node after one whose cost is known; -1 after the goal.
  [[nodiscard]] int after(int node) const { return visits_[node].next; }
  // The nodes whose cost is known, nearest first. They include all within `range`.
  [[nodiscard]] const std::vector<int>& nodes_within(double range);
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  struct Visit {
    float cost = 0;
    int next = -1;
    int stamp = 0;  // `stamp_` once it is offered, and one more once it is done
  };

  void settle_next();

  const NavGrid& nav_grid_;
  Style style_;
  int goal_ = -1;
  int stamp_ = 0;
  std::int64_t work_ = 0;
  std::vector<bool> rooms_;
  std::vector<Visit> visits_;
  std::vector<int> settled_;
  std::vector<std::pair<float, int>> open_;
};

}  // namespace levelproof
