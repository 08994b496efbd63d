#include "agents/creatures/pathfinder.h"

#include <utility>

#include "sim/navigation/heights.h"

namespace levelproof {
namespace {

constexpr double straight_range_m = 10;
constexpr double close_range_m = 8;
constexpr double far_range_m = 14;
// A way is sought again once its end is wrong by this share of its length.
constexpr double stale_share = 0.4;
// It aims at the furthest of these spots along its way that it can go straight to.
constexpr std::array look_aheads{11, 7, 4, 2};
constexpr int clearance_look_ahead = 3;
constexpr int ticks_per_check = 40;
constexpr double least_headway_share = 0.06;
constexpr int careful_ticks = 80;
constexpr double at_spot_m = 0.15;
constexpr double on_lane_m = 0.12;
constexpr double longest_dip_m = 5;

// Halfway along a lane through a doorway, the nearest spot can be one beside the jamb, whose own way leads back.
int start_of_lane(const Chart& chart, ChartField& field, int nearest, const Vec3& feet) {
  if (chart[nearest].clearance > chart.pitch()) return nearest;
  for (const Lane& lane : chart.lanes_of(nearest)) {
    if (field.cost_from(lane.to) >= field.cost_from(nearest) || field.after(lane.to) < 0) continue;
    const int next = field.after(lane.to);
    if (feet.y < lane.low || feet.y > lane.high ||
        distance_in_plan(chart[lane.to].feet, chart[next].feet, feet) > on_lane_m)
      continue;
    const bool is_at_end = horizontal_distance(chart[next].feet, feet) < horizontal_distance(chart[lane.to].feet, feet);
    return is_at_end ? next : lane.to;
  }
  return nearest;
}

}  // namespace

void Wayfinder::head_for(int spot) {
  goal_ = spot;
  destination_ = chart_[spot].feet;
}

void Wayfinder::follow(const Vec3& feet) {
  destination_ = feet;
  int spot = chart_.track(goal_, feet);
  if (spot < 0) spot = chart_.spot_near(feet, outer_radius_of(chart_.body()) + chart_.body().reach + chart_.pitch());
  // Off the chart, the destination is sought where it left it.
  if (spot >= 0) goal_ = spot;
}

std::vector<bool> Wayfinder::rooms_on_the_way(std::span<const int> spots) const {
  const int goal = chart_[goal_].room;
  if (goal < 0) return {};
  const std::vector<int> gates = rooms_.index.gates_towards(goal);
  std::vector<bool> is_on_way(gates.size());
  is_on_way[goal] = true;
  std::vector<int> pending;
  for (const int spot : spots) pending.push_back(spot < 0 ? goal : chart_[spot].room);
  while (!pending.empty()) {
    const int room = pending.back();
    pending.pop_back();
    if (room < 0) return {};
    if (is_on_way[room]) continue;
    is_on_way[room] = true;
    if (gates[room] >= 0) std::ranges::copy(rooms_.graph.portals[gates[room]].rooms, std::back_inserter(pending));
  }
  return is_on_way;
}

ChartField& Wayfinder::field_for(Headway& headway, std::span<const int> others) {
  const double left = apart(headway.spot, goal_);
  const bool shares_room = chart_[headway.spot].room == chart_[goal_].room;
  headway.is_close = headway.is_close ? left < far_range_m : left < (shares_room ? close_range_m : close_range_m / 2);
  ChartField& field = headway.is_close ? near_ : far_;
  const bool is_stale = field.goal() < 0 || chart_[field.goal()].part != chart_[goal_].part ||
                        apart(field.goal(), goal_) > stale_share * left;
  if (headway.is_close) {
    if (is_stale) near_.aim_at(goal_);
    return near_;
  }
  if (is_stale || chart_[far_.goal()].room != chart_[goal_].room) far_.aim_at(goal_, rooms_on_the_way(others));
  // The room graph is the player's, and names gates that this body may not pass.
  if (!std::isfinite(far_.cost_from(headway.spot))) far_.aim_at(goal_);
  return far_;
}

bool Wayfinder::aim_straight(Orders& orders, const Vec3& feet, int spot, const Vec3& point) const {
  const std::optional<Beeline> line = chart_.beeline(orders.spot, feet, spot, point);
  // Off its spot, a flier may have no room to change its height at once.
  if (!line || line->leeway == 0) return false;
  // A line that goes far over or under something is no shortcut.
  const double height = std::clamp(feet.y, line->free.low, line->free.high);
  const double end = chart_[spot].feet.y;
  if (std::abs(height - feet.y) + std::abs(end - height) - std::abs(end - feet.y) > longest_dip_m) return false;
  orders.line = *line;
  orders.aim = horizontal(point) + up(nearest_within(line->free, end, Chart::flying_margin_m));
  return true;
}

void Wayfinder::aim_along(Orders& orders, const Vec3& feet, const ChartField& field, const Headway& headway) const {
  std::array<int, look_aheads.front() + 1> way{orders.spot};
  for (std::size_t i = 1; i < way.size(); ++i) {
    way[i] = field.after(way[i - 1]) < 0 ? way[i - 1] : field.after(way[i - 1]);
    if (i <= clearance_look_ahead) orders.clearance = std::min(orders.clearance, chart_[way[i]].clearance);
  }
  if (way[1] == orders.spot) return;
  for (const int ahead : look_aheads) {
    if (headway.careful_ticks == 0 && aim_straight(orders, feet, way[ahead], chart_[way[ahead]].feet)) return;
  }
  const Lane& lane = *std::ranges::find(chart_.lanes_of(orders.spot), way[1], &Lane::to);
  const Vec3& own = chart_[orders.spot].feet;
  const bool is_off_height = feet.y < lane.low || feet.y > lane.high;
  // A crawler that is held up shuffles on by itself, and going back would undo that.
  const bool goes_back = chart_.body().moves != Locomotion::Crawl && headway.careful_ticks > careful_ticks * 3 / 4 &&
                         distance_in_plan(own, chart_[lane.to].feet, feet) > on_lane_m;
  const Vec3& next = chart_[lane.to].feet;
  orders.line = {{lane.low, lane.high}};
  orders.clearance = std::min(orders.clearance, at_spot_m);
  orders.aim = horizontal(goes_back || is_off_height ? own : next) +
               up(nearest_within(orders.line.free, is_off_height ? feet.y : next.y, Chart::flying_margin_m));
}

Orders Wayfinder::orders_for(Headway& headway, const Vec3& feet, double pace, std::span<const int> others) {
  headway.spot = chart_.track(headway.spot, feet);
  headway.careful_ticks = std::max(0, headway.careful_ticks - ticks_per_order);
  if ((headway.ticks += ticks_per_order) >= ticks_per_check) {
    const double free_run = chart_.body().speed * pace * std::exchange(headway.ticks, 0) * tick_s;
    const bool is_held_up = distance(std::exchange(headway.mark, feet), feet) < least_headway_share * free_run;
    if (is_held_up && headway.careful_ticks == 0) headway.careful_ticks = careful_ticks;
  }

  Orders orders{.aim = horizontal(destination_) + up(feet.y), .pace = pace, .chart = &chart_, .spot = headway.spot};
  if (headway.spot < 0 || goal_ < 0 || chart_[headway.spot].part != chart_[goal_].part) return orders;
  orders.clearance = std::max(0.0, chart_.clearance_at(headway.spot, feet));
  orders.is_last_leg =
      headway.spot == goal_ || (headway.careful_ticks == 0 && apart(headway.spot, goal_) < straight_range_m);
  orders.is_last_leg = orders.is_last_leg && aim_straight(orders, feet, goal_, destination_);
  if (orders.is_last_leg) return orders;
  ChartField& field = field_for(headway, others);
  if (!std::isfinite(field.cost_from(headway.spot))) return orders;
  orders.spot = headway.spot = start_of_lane(chart_, field, headway.spot, feet);
  aim_along(orders, feet, field, headway);
  return orders;
}

}  // namespace levelproof
