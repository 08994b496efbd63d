#include "agents/moves/flying.h"

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-6;
constexpr double still_m_s = 1e-9;
// Some acceleration is kept in hand for steering.
constexpr double braking_share = 0.9;
// The body is stuck after this many ticks that bring it no nearer than it has been.
constexpr int max_idle_ticks = 12;
constexpr double min_gain_share = 0.02;
constexpr int max_falling_ticks = 3600;

// The speed from which the body stops in exactly this distance, as it slows in whole ticks.
double stopping_speed(const Body& body, double way) {
  const double change = braking_share * flight_acceleration(body) * tick_s;
  return std::min({body.speed, way * ticks_per_second, change * (std::sqrt(2 * way / (change * tick_s) + 0.25) - 0.5)});
}

// A far point that the body can fly straight to, found by doubling the look-ahead and then halving it.
std::size_t farthest_in_line(InputDriver& driver, std::span<const Vec3> points, std::size_t next) {
  const Vec3 feet = driver.state().feet;
  bool is_growing = true;
  for (std::size_t stride = 1; stride > 0 && next + 1 < points.size();) {
    const std::size_t ahead = std::min(next + stride, points.size() - 1);
    const bool is_free = !driver.controller().first_hit(feet, points[ahead] - feet);
    if (is_free) next = ahead;
    is_growing = is_growing && is_free;
    stride = is_growing ? 2 * stride : stride / 2;
  }
  return next;
}

}  // namespace

Input flight_input(const BodyState& state, const Vec3& wanted, double acceleration) {
  const Vec3 velocity =
      state.mode == MovementMode::Flying || state.mode == MovementMode::Falling ? state.velocity : Vec3{};
  return {.velocity = velocity + clamp_length(wanted - velocity, acceleration * tick_s), .fly = true};
}

void hover(InputDriver& driver) {
  while (driver.state().mode == MovementMode::Flying && !driver.has_ended() &&
         length(driver.state().velocity) > still_m_s)
    driver.apply({.fly = true});
}

bool fly_to(InputDriver& driver, const Vec3& feet) {
  const Body& body = driver.body();
  const double min_gain = min_gain_share * std::min(body.speed, flight_acceleration(body) * tick_s) * tick_s;
  double nearest = infinity;
  for (int idle_ticks = 0; idle_ticks < max_idle_ticks && !driver.has_ended();) {
    const Vec3 way = feet - driver.state().feet;
    const double left = length(way);
    if (left < arrival_m) break;
    idle_ticks = left < nearest - min_gain ? 0 : idle_ticks + 1;
    nearest = std::min(nearest, left);
    driver.apply(flight_input(driver.state(), way * (stopping_speed(body, left) / left), flight_acceleration(body)));
  }
  hover(driver);
  return driver.has_touched() ||
         (driver.state().is_alive() && distance(driver.state().feet, feet) < height_tolerance_m);
}

bool fly_along(InputDriver& driver, std::span<const Vec3> points) {
  for (std::size_t next = 0; next < points.size() && !driver.has_ended(); ++next) {
    next = farthest_in_line(driver, points, next);
    // Near a point that it cannot quite get to, the next may be in line all the same.
    if (!fly_to(driver, points[next]) && distance(driver.state().feet, points[next]) > driver.body().radius)
      return false;
  }
  return driver.state().is_alive();
}

void stop_flying(InputDriver& driver) {
  for (int tick = 0; tick < max_falling_ticks && !driver.has_ended() && !driver.state().is_standing(); ++tick)
    driver.apply({});
}

}  // namespace levelproof
