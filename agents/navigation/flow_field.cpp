#include "agents/navigation/flow_field.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double elbow_room_m = 0.4;
// A metre along a wall costs this many more.
constexpr double wall_cost = 1.5;
// A flier has to slow down for an edge that leaves it this little height.
constexpr float slit_m = 0.5F;
constexpr float slit_cost_m = 3;

}  // namespace

void FlowField::aim_at(int goal, std::vector<bool> rooms) {
  goal_ = goal;
  rooms_ = std::move(rooms);
  settled_.clear();
  paths_.clear();
  paths_.offer(goal, 0, -1);
}

bool FlowField::settle_next(float range) {
  const int node = paths_.settle_next_within(range);
  if (node < 0) return false;
  const float cost = paths_.cost_of(node);
  ++work_;
  assert(settled_.empty() || paths_.cost_of(settled_.back()) <= cost);
  settled_.push_back(node);
  const double lack = style_ == Style::Roomy ? std::max(0.0, 1 - nav_grid_[node].clearance / elbow_room_m) : 0;
  const auto rate = static_cast<float>(1 + wall_cost * lack);
  for (const NavEdge& edge : nav_grid_.edges_of(node)) {
    const bool is_slit = style_ == Style::Roomy && edge.high - edge.low < slit_m;
    const float total = cost + edge.length * rate + (is_slit ? slit_cost_m : 0);
    if (!paths_.would_improve(edge.to, total)) continue;
    if (const int room = rooms_.empty() ? -1 : nav_grid_[edge.to].room; room >= 0 && !rooms_[room]) continue;
    paths_.offer(edge.to, total, node);
  }
  return true;
}

double FlowField::cost_from(int node) {
  if (node < 0 || goal_ < 0 || nav_grid_[node].part != nav_grid_[goal_].part) return infinity;
  while (!paths_.is_settled(node)) {
    if (!settle_next(std::numeric_limits<float>::infinity())) return infinity;
  }
  return paths_.cost_of(node);
}

const std::vector<int>& FlowField::nodes_within(double range) {
  while (settle_next(static_cast<float>(std::max(0.0, range)))) {
  }
  return settled_;
}

}  // namespace levelproof
