#include "agents/moves/landing.h"

#include "agents/moves/flying.h"
#include "agents/moves/landing_spot.h"

namespace levelproof {
namespace {

// It would rather land as far ahead as it flies in this time.
constexpr double glide_s = 0.7;
constexpr double spot_pitch_m = 0.5;
// A landing is gentler than the hardest turn.
constexpr double acceleration_share = 0.5;
constexpr int min_ticks = 24;
constexpr double slowing = 1.15;
constexpr double longest_in_flight_times = 6;
// Shares of the drop: the height from which the path comes straight down. The second clears the rim of a ledge.
constexpr std::array flare_shares{0.35, 1.0};
constexpr double on_path_m = 1e-6;
constexpr double touchdown_m = 0.01;
constexpr int max_touchdown_ticks = 3;

// A Bezier curve of degree four. It begins with the body's velocity, and ends straight down, with none.
std::vector<Vec3> velocities_along(const BodyState& start, const Vec3& end, double flare, int ticks) {
  const Vec3 onward = start.velocity * (ticks * tick_s / 4);
  const Vec3 offset = end - start.feet;
  std::vector<Vec3> velocities;
  velocities.reserve(ticks + 1);
  Vec3 last;
  for (int tick = 1; tick <= ticks; ++tick) {
    const double t = 1.0 * tick / ticks;
    const double s = 1 - t;
    const Vec3 at =
        onward * (4 * s * s * s * t) + (offset + up(flare)) * (6 * s * s * t * t) + offset * (t * t * t * (4 * s + t));
    velocities.push_back((at - last) * ticks_per_second);
    last = at;
  }
  velocities.emplace_back();
  return velocities;
}

bool is_gentle(const Body& body, Vec3 last, const std::vector<Vec3>& velocities) {
  const double max_change = acceleration_share * flight_acceleration(body) * tick_s;
  for (const Vec3& velocity : velocities) {
    if (length(velocity) > body.speed || distance(velocity, last) > max_change) return false;
    last = velocity;
  }
  return true;
}

// The quickest curve within the body's limits; empty if there is none.
std::vector<Vec3> gentle_curve(const Body& body, const BodyState& start, const Vec3& end, double flare) {
  const double straight_s = distance(start.feet, end) / body.speed;
  const double flight_s = straight_s + 2 * body.speed / (acceleration_share * flight_acceleration(body));
  const double max_ticks = min_ticks + longest_in_flight_times * flight_s * ticks_per_second;
  for (int ticks = std::max(min_ticks, static_cast<int>(straight_s * ticks_per_second)); ticks <= max_ticks;
       ticks = static_cast<int>(ticks * slowing)) {
    std::vector<Vec3> velocities = velocities_along(start, end, flare, ticks);
    if (is_gentle(body, start.velocity, velocities)) return velocities;
  }
  return {};
}

bool fly_down(InputDriver& driver, const std::vector<Vec3>& velocities, const BodyState& spot) {
  for (const Vec3& velocity : velocities) {
    const Vec3 planned = driver.state().feet + velocity * tick_s;
    driver.apply({.velocity = velocity, .fly = true});
    if (!driver.state().is_alive() || distance(driver.state().feet, planned) > on_path_m) return false;
  }
  for (int tick = 0; tick < max_touchdown_ticks && !driver.state().is_standing(); ++tick) driver.apply({});
  return !velocities.empty() && driver.state().is_standing() && distance(driver.state().feet, spot.feet) < touchdown_m;
}

// The points horizontally within range of `centre`, the nearest to `wish` first.
std::vector<Vec3> points_around(const Vec3& centre, const Vec3& wish) {
  const auto reach = static_cast<int>(2 * landing_range_m / spot_pitch_m);
  std::vector<Vec3> points;
  for (int i = -reach; i <= reach; ++i) {
    for (int k = -reach; k <= reach; ++k) {
      const Vec3 point = wish + Vec3{i * spot_pitch_m, 0, k * spot_pitch_m};
      if (length_squared(horizontal(point - centre)) <= square(landing_range_m)) points.push_back(point);
    }
  }
  std::ranges::stable_sort(points, {}, [&](const Vec3& point) { return length_squared(point - wish); });
  return points;
}

bool land_below(InputDriver& driver, const Vec3& point, const Vec3& centre) {
  const InputDriver::Checkpoint start = driver.checkpoint();
  const std::optional<BodyState> spot = landing_spot_below(driver.controller(), point);
  if (!spot || horizontal_distance(spot->feet, centre) > landing_range_m) return false;
  const double drop = start.state.feet.y - spot->feet.y;
  if (drop < -height_tolerance_m) return false;
  for (const double share : flare_shares) {
    if (fly_down(driver, gentle_curve(driver.body(), start.state, spot->feet, share * drop), *spot)) return true;
    driver.rewind(start);
  }
  return false;
}

bool land(InputDriver& driver, const Vec3& centre) {
  const Vec3 wish = driver.state().feet +
                    clamp_length(horizontal(driver.state().velocity) * glide_s, landing_range_m / 2) +
                    up(height_tolerance_m);
  // Usually the first will do, which spares sorting the rest.
  return land_below(driver, wish, centre) || std::ranges::any_of(points_around(centre, wish), [&](const Vec3& point) {
           return land_below(driver, point, centre);
         });
}

}  // namespace

std::optional<Landing> plan_landing(CharacterController& controller, const BodyState& start) {
  if (start.mode != MovementMode::Flying || !start.is_alive()) return std::nullopt;
  InputDriver driver(controller, start);
  if (!land(driver, start.feet)) {
    hover(driver);
    if (driver.inputs().empty() || !driver.state().is_alive() || !land(driver, start.feet)) return std::nullopt;
  }
  return Landing{driver.inputs(), driver.state()};
}

}  // namespace levelproof
