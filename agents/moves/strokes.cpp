#include "agents/moves/strokes.h"

namespace levelproof {
namespace {

constexpr int max_stroke_ticks = 7200;
constexpr int max_air_ticks = 600;
constexpr int max_failed_dives = 6;
// A tick that gains less than this is a stall.
constexpr double min_gain_m = 5e-4;
constexpr double clearance_m = 0.02;

bool is_held_up(InputDriver& driver) { return driver.controller().medium_at(driver.state().feet) != nullptr; }

// One tick. It is taken back if the body would no longer be held up, or gets no nearer.
bool stroke(InputDriver& driver, const Vec3& velocity, const Vec3& point) {
  const InputDriver::Checkpoint before = driver.checkpoint();
  driver.apply({.velocity = velocity, .fly = true});
  const bool has_gained = distance(driver.state().feet, point) < distance(before.state.feet, point) - min_gain_m;
  if (driver.has_touched() ||
      (has_gained && driver.state().is_afloat() && driver.state().is_alive() && is_held_up(driver)))
    return true;
  driver.rewind(before);
  return false;
}

// As near as it gets while it stays held up. Shorter strokes take it right up to the surface.
void swim_to(InputDriver& driver, const Vec3& point) {
  constexpr double short_stroke_m_s = 0.3;
  for (int tick = 0; tick < max_stroke_ticks && !driver.has_ended(); ++tick) {
    const Vec3 velocity = (point - driver.state().feet) * ticks_per_second;
    if (!stroke(driver, velocity, point) && !stroke(driver, up(velocity.y), point) &&
        !stroke(driver, horizontal(velocity), point) &&
        !stroke(driver, clamp_length(up(velocity.y), short_stroke_m_s), point))
      return;
  }
}

// Walks, drops or jumps towards the point until the body is held up.
bool dive_to(InputDriver& driver, const Vec3& point) {
  const InputDriver::Checkpoint start = driver.checkpoint();
  for (const bool jumps : {false, true}) {
    for (int tick = 0; tick < max_air_ticks && !driver.has_ended() && !is_held_up(driver); ++tick) {
      const Vec3 before = driver.state().feet;
      driver.apply({driver.velocity_towards(point, !driver.state().is_standing()), jumps && tick == 0});
      if (distance(before, driver.state().feet) < min_gain_m && driver.state().velocity.y == 0) break;
    }
    if (driver.has_touched() || (driver.state().is_alive() && is_held_up(driver))) return true;
    driver.rewind(start);
  }
  return false;
}

// From one ladder or pool to the next. It leaps from as high as it gets, or else from where it is.
bool leap_across(InputDriver& driver, const Vec3& point) {
  const InputDriver::Checkpoint start = driver.checkpoint();
  for (const double climb : {driver.controller().world().bounds().size().y, 0.0}) {
    swim_to(driver, driver.state().feet + up(climb));
    swim_to(driver, horizontal(point) + up(driver.state().feet.y));
    const double way = horizontal_distance(driver.state().feet, point);
    for (int tick = 0; tick < max_air_ticks && !driver.has_ended() && (tick == 0 || !driver.state().is_standing());
         ++tick) {
      driver.apply({driver.velocity_towards(point, true), tick == 0, tick == 0});
      if (driver.state().is_alive() && horizontal_distance(driver.state().feet, point) < way / 2 && is_held_up(driver))
        return true;
    }
    if (driver.has_touched()) return true;
    driver.rewind(start);
  }
  return false;
}

void narrow_if_possible(Heights& heights, double low, double high) {
  const Heights common = overlap(heights, {low, high});
  if (common.low <= common.high) heights = common;
}

// In the first point's square and on the way to the second, as near to the body's own height as there is room.
Vec3 point_between(const SpaceGrid& grid, const Waypoint& point, const Waypoint& next, double height) {
  const Foothold& afloat = grid.footholds()[point.foothold];
  Heights heights{afloat.feet_low, afloat.feet_high};
  narrow_if_possible(heights, grid.spans()[next.span].low, grid.spans()[next.span].high);
  if (next.foothold >= 0 && grid.footholds()[next.foothold].is_afloat)
    narrow_if_possible(heights, grid.footholds()[next.foothold].feet_low, grid.footholds()[next.foothold].feet_high);
  for (const int span : {point.span, next.span})
    narrow_if_possible(heights, grid.spans()[span].clear_low, grid.spans()[span].clear_high);
  const double margin = std::min(clearance_m, (heights.high - heights.low) / 2);
  const Cell& cell = grid.cell_of_span(point.span);
  const Vec3 place =
      cell.is_plain ? clamp_to(cell.square, grid.cell_of_span(next.span).square.centre) : cell.square.centre;
  return place + up(std::max(heights.low + margin, std::min(height, heights.high - margin)));
}

// Follows the points of a path to the last one that is afloat. Returns whether the body is then held up.
bool swim_along(InputDriver& driver, const SpaceGrid& grid, std::span<const Waypoint> points) {
  int failed_dives = 0;
  for (std::size_t i = 0; i < points.size() && !driver.has_ended() && failed_dives < max_failed_dives; ++i) {
    const Waypoint& point = points[i];
    if (point.foothold < 0) continue;
    const Vec3 centre = grid.cell_of_span(point.span).square.centre;
    const bool follows_a_leap = i > 0 && points[i - 1].foothold < 0 && driver.state().is_afloat();
    if (follows_a_leap && grid.footholds()[point.foothold].is_afloat) leap_across(driver, centre);
    if (!grid.footholds()[point.foothold].is_afloat) {
      if (driver.state().is_standing()) driver.walk_towards(centre);
    } else if (is_held_up(driver) || dive_to(driver, centre)) {
      swim_to(driver, point_between(grid, point, points[std::min(i + 1, points.size() - 1)], driver.state().feet.y));
    } else {
      ++failed_dives;
    }
  }
  return driver.has_touched() || is_held_up(driver);
}

enum class ExitStyle : std::uint8_t { Straight, AtItsHeight, LeapAndBrake, LeapFar };

constexpr std::array exit_styles{ExitStyle::Straight, ExitStyle::AtItsHeight, ExitStyle::LeapAndBrake,
                                 ExitStyle::LeapFar};

// Steers from water or a ladder towards the aim, a position of the feet, until the body stands.
void go_ashore(InputDriver& driver, const Vec3& aim, ExitStyle style) {
  const bool leaps = style == ExitStyle::LeapAndBrake || style == ExitStyle::LeapFar;
  const Vec3 start = driver.state().feet;
  const Vec3 heading = normalized(horizontal(aim - start));
  if (style == ExitStyle::AtItsHeight) swim_to(driver, horizontal(start) + up(aim.y + clearance_m));
  const Vec3 overhead =
      horizontal(start) + up(std::max(aim.y, start.y) + driver.controller().world().bounds().size().y);
  swim_to(driver, leaps ? overhead : aim + up(clearance_m));
  for (int tick = 0; tick < max_air_ticks && !driver.has_ended() && (tick == 0 || !driver.state().is_standing());
       ++tick) {
    const Vec3 velocity =
        style == ExitStyle::LeapFar ? heading * driver.body().speed : driver.velocity_towards(aim, true);
    driver.apply({velocity, leaps && tick == 0, tick == 0});
  }
}

bool is_by_water(const ReachModel& model, const Foothold& afloat) {
  const Square& area = model.grid().cell_of_span(afloat.span).square;
  return std::ranges::any_of(model.world().zones().media(), [&](const Medium& medium) {
    const auto [low, high] = medium.heights_for(model.body(), area.centre, area.half_diagonal());
    return medium.is_water && medium.speed_of(model.body()) > 0 && low <= afloat.feet_high && afloat.feet_low <= high;
  });
}

}  // namespace

bool has_medium(const Body& body, const World& world, bool is_water) {
  return std::ranges::any_of(world.zones().media(), [&](const Medium& medium) {
    return medium.is_water == is_water && medium.speed_of(body) > 0;
  });
}

void widen_by_leap_from_medium(const Body& body, const TakeOff& take_off, Envelope& envelope) {
  if (take_off.from == TakeOff::From::Medium) envelope.allow_rise(exit_jump_height(body));
}

bool travel_through_medium(Trial& trial, bool is_water) {
  const ReachModel& model = trial.model();
  const SpaceGrid& grid = model.grid();
  const std::vector<Waypoint>& points = trial.path().points;
  const auto last = std::find_if(points.rbegin(), points.rend(), [&](const Waypoint& point) {
    return point.foothold >= 0 && grid.footholds()[point.foothold].is_afloat;
  });
  if (last == points.rend()) return false;
  const bool ends_in_water =
      !has_medium(model.body(), model.world(), false) || is_by_water(model, grid.footholds()[last->foothold]);
  InputDriver& driver = trial.driver();
  const auto end = last == points.rbegin() ? points.end() : last.base() + 1;
  if (ends_in_water != is_water || !swim_along(driver, grid, {points.begin(), end})) return false;

  Vec3 aim = trial.aim() - up(trial.ends_at_target() ? min_height(driver.body()) / 2 : 0);
  if (!std::isfinite(aim.y)) aim.y = driver.state().feet.y;
  return std::ranges::any_of(exit_styles,
                             [&](ExitStyle style) { return trial.attempt([&] { go_ashore(driver, aim, style); }); });
}

}  // namespace levelproof
