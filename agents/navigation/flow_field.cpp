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
  stamp_ += 2;
  settled_.clear();
  open_.assign(1, {0.0F, goal});
  visits_[goal] = {0, -1, stamp_};
}

void FlowField::settle_next() {
  std::ranges::pop_heap(open_, std::greater());
  const auto [cost, node] = open_.back();
  open_.pop_back();
  if (visits_[node].stamp != stamp_) return;
  ++visits_[node].stamp;
  ++work_;
  assert(settled_.empty() || visits_[settled_.back()].cost <= cost);
  settled_.push_back(node);
  const double lack = style_ == Style::Roomy ? std::max(0.0, 1 - nav_grid_[node].clearance / elbow_room_m) : 0;
  const auto rate = static_cast<float>(1 + wall_cost * lack);
  for (const NavEdge& edge : nav_grid_.edges_of(node)) {
    Visit& visit = visits_[edge.to];
    const bool is_slit = style_ == Style::Roomy && edge.high - edge.low < slit_m;
    const float total = cost + edge.length * rate + (is_slit ? slit_cost_m : 0);
    if (visit.stamp > stamp_ || (visit.stamp == stamp_ && visit.cost <= total)) continue;
    if (const int room = rooms_.empty() ? -1 : nav_grid_[edge.to].room; room >= 0 && !rooms_[room]) continue;
    visit = {total, node, stamp_};
    open_.emplace_back(total, edge.to);
    std::ranges::push_heap(open_, std::greater());
  }
}

double FlowField::cost_from(int node) {
  if (node < 0 || goal_ < 0 || nav_grid_[node].part != nav_grid_[goal_].part) return infinity;
  while (visits_[node].stamp <= stamp_ && !open_.empty()) settle_next();
  return visits_[node].stamp > stamp_ ? visits_[node].cost : infinity;
}

const std::vector<int>& FlowField::nodes_within(double range) {
  while (!open_.empty() && open_.front().first <= range) settle_next();
  return settled_;
}

}  // namespace levelproof
