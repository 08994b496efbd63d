#include "agents/creatures/pathfinder.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double straight_range_m = 10;
constexpr double close_range_m = 8;
constexpr double far_range_m = 14;
// A path is sought again once its end is wrong by this share of its length.
constexpr double stale_share = 0.4;
// It aims at the furthest of these nodes along its path that it can go straight to.
constexpr std::array look_aheads{11, 7, 4, 2};
constexpr int clearance_look_ahead = 3;
constexpr int ticks_per_check = 40;
constexpr double min_headway_share = 0.06;
constexpr int careful_ticks = 80;
constexpr double at_node_m = 0.15;
constexpr double on_edge_m = 0.12;
constexpr double longest_dip_m = 5;

// Halfway along an edge through a doorway, the nearest node can be one beside the jamb, whose own path leads back.
int start_of_edge(const NavGrid& nav_grid, FlowField& field, int nearest, const Vec3& feet) {
  if (nav_grid[nearest].clearance > nav_grid.pitch()) return nearest;
  for (const NavEdge& edge : nav_grid.edges_of(nearest)) {
    if (field.cost_from(edge.to) >= field.cost_from(nearest) || field.after(edge.to) < 0) continue;
    const int next = field.after(edge.to);
    if (feet.y < edge.low || feet.y > edge.high ||
        segment_distance_xz(nav_grid[edge.to].feet, nav_grid[next].feet, feet) > on_edge_m)
      continue;
    const bool is_at_end =
        horizontal_distance(nav_grid[next].feet, feet) < horizontal_distance(nav_grid[edge.to].feet, feet);
    return is_at_end ? next : edge.to;
  }
  return nearest;
}

}  // namespace

void Pathfinder::head_for(int node) {
  goal_ = node;
  destination_ = nav_grid_[node].feet;
}

void Pathfinder::follow(const Vec3& feet) {
  destination_ = feet;
  int node = nav_grid_.track(goal_, feet);
  if (node < 0)
    node = nav_grid_.node_near(feet, outer_radius_of(nav_grid_.body()) + nav_grid_.body().reach + nav_grid_.pitch());
  // Off the nav grid, the destination is sought where it left it.
  if (node >= 0) goal_ = node;
}

std::vector<bool> Pathfinder::rooms_on_paths(std::span<const int> nodes) const {
  const int goal = nav_grid_[goal_].room;
  if (goal < 0) return {};
  const std::vector<int> gates = rooms_.index.gates_towards(goal);
  std::vector<bool> is_on_path(gates.size());
  is_on_path[goal] = true;
  std::vector<int> pending;
  for (const int node : nodes) pending.push_back(node < 0 ? goal : nav_grid_[node].room);
  while (!pending.empty()) {
    const int room = pending.back();
    pending.pop_back();
    if (room < 0) return {};
    if (is_on_path[room]) continue;
    is_on_path[room] = true;
    if (gates[room] >= 0) std::ranges::copy(rooms_.graph.portals[gates[room]].rooms, std::back_inserter(pending));
  }
  return is_on_path;
}

FlowField& Pathfinder::field_for(PathProgress& progress, std::span<const int> others) {
  const double left = apart(progress.node, goal_);
  const bool shares_room = nav_grid_[progress.node].room == nav_grid_[goal_].room;
  progress.is_close = progress.is_close ? left < far_range_m : left < (shares_room ? close_range_m : close_range_m / 2);
  FlowField& field = progress.is_close ? near_ : far_;
  const bool is_stale = field.goal() < 0 || nav_grid_[field.goal()].part != nav_grid_[goal_].part ||
                        apart(field.goal(), goal_) > stale_share * left;
  if (progress.is_close) {
    if (is_stale) near_.aim_at(goal_);
    return near_;
  }
  if (is_stale || nav_grid_[far_.goal()].room != nav_grid_[goal_].room) far_.aim_at(goal_, rooms_on_paths(others));
  // The room graph is the player's, and names gates that this body may not pass.
  if (!std::isfinite(far_.cost_from(progress.node))) far_.aim_at(goal_);
  return far_;
}

bool Pathfinder::aim_straight(SteeringCommand& command, const Vec3& feet, int node, const Vec3& point) const {
  const std::optional<StraightRun> line = nav_grid_.straight_run(command.node, feet, node, point);
  // Off its node, a flier may have no room to change its height at once.
  if (!line || line->leeway == 0) return false;
  // A line that goes far over or under something is no shortcut.
  const double height = std::clamp(feet.y, line->free.low, line->free.high);
  const double end = nav_grid_[node].feet.y;
  if (std::abs(height - feet.y) + std::abs(end - height) - std::abs(end - feet.y) > longest_dip_m) return false;
  command.line = *line;
  command.aim = horizontal(point) + up(nearest_within(line->free, end, NavGrid::flying_margin_m));
  return true;
}

void Pathfinder::aim_along(SteeringCommand& command, const Vec3& feet, const FlowField& field,
                           const PathProgress& progress) const {
  std::array<int, look_aheads.front() + 1> path{command.node};
  for (std::size_t i = 1; i < path.size(); ++i) {
    path[i] = field.after(path[i - 1]) < 0 ? path[i - 1] : field.after(path[i - 1]);
    if (i <= clearance_look_ahead) command.clearance = std::min(command.clearance, nav_grid_[path[i]].clearance);
  }
  if (path[1] == command.node) return;
  for (const int ahead : look_aheads) {
    if (progress.careful_ticks == 0 && aim_straight(command, feet, path[ahead], nav_grid_[path[ahead]].feet)) return;
  }
  assert(std::ranges::count(nav_grid_.edges_of(command.node), path[1], &NavEdge::to) > 0);  // edges come in pairs
  const NavEdge& edge = *std::ranges::find(nav_grid_.edges_of(command.node), path[1], &NavEdge::to);
  const Vec3& own = nav_grid_[command.node].feet;
  const bool is_off_height = feet.y < edge.low || feet.y > edge.high;
  // A crawler that is held up shuffles on by itself, and going back would undo that.
  const bool goes_back = nav_grid_.body().moves != Locomotion::Crawl &&
                         progress.careful_ticks > careful_ticks * 3 / 4 &&
                         segment_distance_xz(own, nav_grid_[edge.to].feet, feet) > on_edge_m;
  const Vec3& next = nav_grid_[edge.to].feet;
  command.line = {{edge.low, edge.high}};
  command.clearance = std::min(command.clearance, at_node_m);
  command.aim = horizontal(goes_back || is_off_height ? own : next) +
                up(nearest_within(command.line.free, is_off_height ? feet.y : next.y, NavGrid::flying_margin_m));
}

SteeringCommand Pathfinder::command_for(PathProgress& progress, const Vec3& feet, double pace,
                                        std::span<const int> others) {
  progress.node = nav_grid_.track(progress.node, feet);
  progress.careful_ticks = std::max(0, progress.careful_ticks - ticks_per_command);
  if ((progress.ticks += ticks_per_command) >= ticks_per_check) {
    const double free_run = nav_grid_.body().speed * pace * std::exchange(progress.ticks, 0) * tick_s;
    const bool is_held_up = distance(std::exchange(progress.mark, feet), feet) < min_headway_share * free_run;
    if (is_held_up && progress.careful_ticks == 0) progress.careful_ticks = careful_ticks;
  }

  SteeringCommand command{
      .aim = horizontal(destination_) + up(feet.y), .pace = pace, .nav_grid = &nav_grid_, .node = progress.node};
  if (progress.node < 0 || goal_ < 0 || nav_grid_[progress.node].part != nav_grid_[goal_].part) return command;
  command.clearance = std::max(0.0, nav_grid_.clearance_at(progress.node, feet));
  command.is_last_leg =
      progress.node == goal_ || (progress.careful_ticks == 0 && apart(progress.node, goal_) < straight_range_m);
  command.is_last_leg = command.is_last_leg && aim_straight(command, feet, goal_, destination_);
  if (command.is_last_leg) return command;
  FlowField& field = field_for(progress, others);
  if (!std::isfinite(field.cost_from(progress.node))) return command;
  command.node = progress.node = start_of_edge(nav_grid_, field, progress.node, feet);
  aim_along(command, feet, field, progress);
  return command;
}

}  // namespace levelproof
