// A rush over ground where the body cannot stop: through a hurt volume, or between two passes of a mover. Such ground
// has no nodes, so one move leads all the way across it.
#include "agents/moves/leap.h"
#include "agents/reach/exposure.h"
#include "agents/reach/prover.h"
#include "agents/reach/timing.h"

namespace levelproof {
namespace {

constexpr int waits_per_period = 12;
constexpr int max_stalled_ticks = 4;
constexpr int max_missed_points = 3;
constexpr double min_rush_share = 0.1;
constexpr int max_death_ticks = 36'000;

enum class Gait : std::uint8_t { Run, Dash, Hop };

// Returns whether it got to within a tick of the point, or touched its target.
bool rush_to(InputDriver& driver, const Vec3& point, Gait gait) {
  const Body& body = driver.body();
  const double speed = top_run_speed(body);
  const double least_gain = min_rush_share * std::min(speed, body.acceleration * tick_s) * tick_s;
  const int patience =
      max_stalled_ticks +
      static_cast<int>(speed / std::min(body.acceleration, body.air_acceleration + 1) * ticks_per_second);
  double nearest = horizontal_distance(driver.state().feet, point);
  for (int stalled = 0; nearest > speed * tick_s && stalled < patience && !driver.has_ended();) {
    const BodyState& state = driver.state();
    const bool dashes = gait == Gait::Dash && nearest > body.dash_distance;
    driver.apply({.velocity = normalized(horizontal(point - state.feet)) * speed,
                  .jump = gait == Gait::Hop && state.is_standing() && state.damage > 0,
                  .buttons = {.sprint = speed > body.speed, .dash = dashes}});
    const double left = horizontal_distance(state.feet, point);
    stalled = left < nearest - least_gain ? 0 : stalled + 1;
    nearest = std::min(nearest, left);
    if (state.launcher >= 0 || state.feet.y < std::min(point.y, state.ground) - body.height)
      return driver.has_touched();
  }
  return driver.has_touched() || (driver.state().is_alive() && nearest <= speed * tick_s);
}

// Heads for the furthest point that it can, and shortens the way by a third until it gets there.
bool rush_along(InputDriver& driver, std::span<const Vec3> points, Gait gait) {
  for (int misses = 0; !points.empty() && !driver.has_touched();) {
    const InputDriver::Checkpoint start = driver.checkpoint();
    std::size_t count = points.size();
    for (; count > 0 && !rush_to(driver, points[count - 1], gait); count = count * 2 / 3) driver.rewind(start);
    if (count == 0) {
      // The middle of a square may lie in a wall, or over an edge.
      if (driver.state().damage > 0 && points.size() == 1) return true;
      if (++misses > max_missed_points) return false;
      count = 1;
    }
    points = points.subspan(count);
  }
  for (int tick = 0; tick < ticks_per_second * 3 && driver.state().is_in_air() && !driver.has_ended(); ++tick)
    driver.apply({});
  return driver.state().is_alive();
}

void perish_at(InputDriver& driver, std::span<const Vec3> way, const Vec3& end) {
  rush_along(driver, way, Gait::Run);
  rush_to(driver, end, Gait::Run);
  const auto is_doomed = [&] { return driver.state().damage > 0 || driver.state().is_in_air(); };
  for (int tick = 0; tick < max_death_ticks && !driver.has_ended() && is_doomed(); ++tick) driver.apply({});
}

// As far as the path keeps to the ground. A fine grid has far more points than the body can steer by.
std::vector<Vec3> way_on_foot(const Trial& trial) {
  const ReachModel& model = trial.model();
  std::vector<Vec3> points;
  for (const Waypoint& waypoint : trial.path().points) {
    if (waypoint.foothold < 0 || model.grid().footholds()[waypoint.foothold].is_afloat) break;
    if (points.size() > 1 && distance(points.back(), points[points.size() - 2]) < model.body().radius / 2)
      points.pop_back();
    points.push_back(trial.point_of(waypoint));
  }
  return points;
}

bool rush(Trial& trial) {
  const ReachModel& model = trial.model();
  InputDriver& driver = trial.driver();
  const Body& body = driver.body();
  const std::vector<Vec3> points = way_on_foot(trial);
  bool is_calm = true;
  int period = 0;
  for (const Vec3& point : points) {
    if (model.world().is_calm(body, point)) continue;
    is_calm = false;
    period = std::max(period, period_near(model.world(), body, point));
  }
  const bool seeks_death = trial.ends_at_target() && trial.target()->is_death;
  const Vec3 end = trial.point_of(trial.path().points.back());
  if (seeks_death && model.world().zones().damage_at(body, end) > 0)
    return trial.attempt([&] { perish_at(driver, points, end); });
  if (is_calm) return false;

  const InputDriver::Checkpoint start = driver.checkpoint();
  for (int wait = 0; wait < (period > 0 ? waits_per_period : 1); ++wait) {
    for (const Gait gait : {Gait::Run, Gait::Dash, Gait::Hop}) {
      if ((gait == Gait::Dash && body.dash_distance <= 0) || (gait == Gait::Hop && period > 0)) continue;
      driver.rewind(start);
      driver.wait(period * wait / waits_per_period);
      if (rush_along(driver, points, gait) && go_on_from_ground(trial, wait == 0 ? Round::Rare : Round::Common))
        return true;
    }
  }
  return false;
}

}  // namespace

MoveType rush_move() {
  return {.is_in_play = [](const Body&, const World& world) { return world.is_restless(); },
          .rule_out = rule_out_by_exposure,
          .travel = rush};
}

}  // namespace levelproof
