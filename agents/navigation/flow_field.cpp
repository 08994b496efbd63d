#include "agents/navigation/flow_field.h"

#include <functional>

namespace levelproof {
namespace {

constexpr double elbow_room_m = 0.4;
// A metre along a wall costs this many more.
constexpr double wall_cost = 1.5;
// A flier has to slow down for a lane that leaves it this little height.
constexpr float slit_m = 0.5F;
constexpr float slit_cost_m = 3;

}  // namespace

void ChartField::aim_at(int goal, std::vector<bool> rooms) {
  goal_ = goal;
  rooms_ = std::move(rooms);
  stamp_ += 2;
  settled_.clear();
  open_.assign(1, {0.0F, goal});
  visits_[goal] = {0, -1, stamp_};
}

void ChartField::settle_next() {
  std::ranges::pop_heap(open_, std::greater());
  const auto [cost, spot] = open_.back();
  open_.pop_back();
  if (visits_[spot].stamp != stamp_) return;
  ++visits_[spot].stamp;
  ++work_;
  settled_.push_back(spot);
  const double lack = style_ == Style::Roomy ? std::max(0.0, 1 - chart_[spot].clearance / elbow_room_m) : 0;
  const auto rate = static_cast<float>(1 + wall_cost * lack);
  for (const Lane& lane : chart_.lanes_of(spot)) {
    Visit& visit = visits_[lane.to];
    const bool is_slit = style_ == Style::Roomy && lane.high - lane.low < slit_m;
    const float total = cost + lane.length * rate + (is_slit ? slit_cost_m : 0);
    if (visit.stamp > stamp_ || (visit.stamp == stamp_ && visit.cost <= total)) continue;
    if (const int room = rooms_.empty() ? -1 : chart_[lane.to].room; room >= 0 && !rooms_[room]) continue;
    visit = {total, spot, stamp_};
    open_.emplace_back(total, lane.to);
    std::ranges::push_heap(open_, std::greater());
  }
}

double ChartField::cost_from(int spot) {
  if (spot < 0 || goal_ < 0 || chart_[spot].part != chart_[goal_].part) return infinity;
  while (visits_[spot].stamp <= stamp_ && !open_.empty()) settle_next();
  return visits_[spot].stamp > stamp_ ? visits_[spot].cost : infinity;
}

const std::vector<int>& ChartField::spots_within(double range) {
  while (!open_.empty() && open_.front().first <= range) settle_next();
  return settled_;
}

}  // namespace levelproof
