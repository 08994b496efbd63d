#include "agents/reach/prover.h"

#include <cassert>

#include "agents/moves/free_play.h"
#include "core/lists.h"

namespace levelproof {
namespace {

constexpr double over_aim_m = 0.05;
constexpr std::size_t max_nodes_to_safety = 12;

using Waypoints = std::span<const Waypoint>;

bool is_in_air(const Waypoint& point) { return point.foothold < 0; }

// Where the path ducks or turns back, or else its point farthest from the straight line.
std::vector<Gap::Bend> bends_of(const Trial& trial, Waypoints air) {
  const Vec3 from = trial.point_of(air.front());
  const Vec3 to = trial.point_of(air.back());
  std::vector<Gap::Bend> bends;
  Gap::Bend widest{from, infinity};
  double most = 0;
  for (std::size_t i = 1; i < air.size(); ++i) {
    if (air[i].is_bent) bends.push_back({trial.point_of(air[i - 1]), trial.model().grid().spans()[air[i].span].high});
    const Vec3 point = trial.point_of(air[i]);
    if (const double aside = horizontal_distance(nearest_on_segment_xz(from, to, point), point); aside > most) {
      most = aside;
      widest.point = point;
    }
  }
  if (bends.empty() && most > trial.model().body().radius / 2) bends.push_back(widest);
  return bends;
}

bool leap_over(Trial& trial, Waypoints air, const Vec3& aim, Round last) {
  const Vec3 feet = trial.driver().state().feet;
  const Vec3 start = trial.model().graph().nodes()[trial.path().start_node].feet;
  const Vec3 from = horizontal_distance(aim, feet) < over_aim_m ? start : feet;
  const Gap gap{aim, normalized(horizontal(aim - from)), bends_of(trial, air), trial.path().rebounds,
                trial.ends_at_target()};
  Leaper leaper = trial.leaper();
  return cross_gap(leaper, moves_of(trial.model().body(), trial.model().world()), gap, last);
}

// A far aim is for the gap: on foot, the body would only wander along the edge.
bool walk_on(Trial& trial, bool has_gap) {
  InputDriver& driver = trial.driver();
  const Vec3 aim = trial.aim();
  const Vec3 feet = driver.state().feet;
  const Vec3 step = clamp_length(horizontal(aim - feet), driver.body().reach + stride_of(driver.body()));
  return trial.attempt([&] { driver.walk_towards(has_gap && !trial.ends_at_target() ? feet + step : aim); });
}

// Walks as far as the path keeps to the ground, and lets the moves take the gap that follows.
bool walk_and_cross(Trial& trial) {
  InputDriver& driver = trial.driver();
  const std::vector<Waypoint>& points = trial.path().points;
  const auto first_air = std::ranges::find_if(points, is_in_air);
  const Vec3 aim = trial.aim();
  const InputDriver::Checkpoint start = driver.checkpoint();
  for (const Waypoint& point : Waypoints(points.begin(), first_air)) {
    const Cell& cell = trial.model().grid().cell_of_span(point.span);
    driver.walk_towards(cell.is_open ? clamp_to(cell.square, aim) : cell.square.centre);
  }
  if (go_on_from_ground(trial, Round::Rare)) return true;
  driver.rewind(start);
  return first_air == points.end() && walk_on(trial, false);
}

// The nearest node within a few links that is not precarious, or else the node itself.
int safe_node_by(const MoveGraph& graph, int node) {
  std::vector<int> near{node};
  for (std::size_t i = 0; i < std::min(near.size(), max_nodes_to_safety); ++i) {
    if (!graph.nodes()[near[i]].is_precarious) return near[i];
    graph.for_each_link(near[i], [&](int next) {
      if (!has(near, next)) near.push_back(next);
    });
  }
  return node;
}

// The flood's paths run from rim to rim. A leap that begins and ends further in holds for other controllers too.
std::optional<int> leap_with_room(ReachModel& model, const Path& path, int goal, const IsNew& is_new) {
  const MoveGraph& graph = model.graph();
  const auto first_air = std::ranges::find_if(path.points, is_in_air);
  const auto first_landing = std::find_if_not(first_air, path.points.end(), is_in_air);
  if (first_air == path.points.end() || std::any_of(first_landing, path.points.end(), is_in_air) ||
      !path.rebounds.empty())
    return std::nullopt;
  const Path roomy{safe_node_by(graph, path.start_node), path.points};
  const int inner_goal = safe_node_by(graph, goal);
  if (roomy.start_node == path.start_node && inner_goal == goal) return std::nullopt;
  Trial trial(model, roomy, inner_goal, is_new);
  // A longer leap might go down another hole.
  if (trial.ends_at_target() && trial.target()->is_void()) return std::nullopt;
  leap_over(trial, {first_air, first_landing}, trial.aim(), Round::Common);
  return trial.reached();
}

// A mover is boarded by its ride.
bool ends_on_mover(const Trial& trial) { return trial.ends_at_target() && trial.target()->mover >= 0; }

}  // namespace

bool go_on_from_ground(Trial& trial, Round last) {
  const std::vector<Waypoint>& points = trial.path().points;
  const auto first_air = std::ranges::find_if(points, is_in_air);
  if (walk_on(trial, first_air != points.end())) return true;
  if (first_air == points.end()) return false;
  const auto first_landing = std::find_if_not(first_air, points.end(), is_in_air);
  const Waypoints air(first_air, first_landing);
  // A path of several jump arcs may rest on a perch that has no node yet.
  return leap_over(trial, air, trial.aim(), last) || (std::any_of(first_landing, points.end(), is_in_air) &&
                                                      leap_over(trial, air, trial.point_of(*first_landing), last));
}

std::optional<int> prove_path(ReachModel& model, const Path& path, int goal, const IsNew& is_new) {
  assert(path.start_node >= 0 && !path.points.empty());
  const std::vector<MoveType> moves = moves_of(model.body(), model.world());
  Trial trial(model, path, goal, is_new);
  if (ends_on_mover(trial)) return std::nullopt;
  const InputDriver::Checkpoint start = trial.driver().checkpoint();
  for (const MoveType& move : moves) {
    if (move.travel != nullptr && move.travel(trial)) return trial.reached();
    trial.driver().rewind(start);
  }
  if (const std::optional<int> reached = leap_with_room(model, path, goal, is_new)) return reached;
  walk_and_cross(trial);
  return trial.reached();
}

std::optional<int> prove_by_free_play(ReachModel& model, const Path& path, int goal, const IsNew& is_new) {
  Trial trial(model, path, goal, is_new);
  if (ends_on_mover(trial)) return std::nullopt;
  std::vector<Vec3> guides;
  std::ranges::transform(path.rebounds, std::back_inserter(guides), &Rebound::point);
  for (const Waypoint& point : path.points) {
    if (point.is_bent || point.foothold >= 0) guides.push_back(trial.point_of(point));
  }
  const auto is_on_new_ground = [&](const BodyState& state) {
    const int node = model.node_under(state);
    return node >= 0 && is_new(node);
  };
  const auto replay = [&](std::span<const Input> inputs) {
    return trial.attempt([&] { trial.driver().play(inputs); });
  };
  const BodyState start = trial.driver().state();
  play_freely(model.controller(), start, {trial.aim(), trial.target(), std::move(guides), is_on_new_ground, replay});
  return trial.reached();
}

}  // namespace levelproof
