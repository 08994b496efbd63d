// Computes a body's eye height, and the heights and ranges of its jumps and falls, from its settings.
#pragma once

#include <cmath>

#include "level/profile.h"

namespace levelproof {

inline bool is_box(const Body& body) { return body.shape == BodyShape::Box && body.moves == Locomotion::Walk; }

// How far above its feet the eyes of a body of this height are.
constexpr double eye_height(double height) { return 0.92 * height; }

// The headroom that the body needs. A body that can crouch does so wherever it must, even in a jump.
inline double min_height(const Body& body) {
  return body.crouch_height > 0 ? std::min(body.crouch_height, body.height) : body.height;
}

// How far above its feet a ledge can be for the body to step onto it in the air.
inline double air_step(const Body& body) { return std::max(body.air_step, body.steps_in_air ? body.step : 0); }

// How far the feet rise in a jump out of water or off a ladder. A swimmer's centre is at the surface, and it can get
// out onto a bank that is one step above that. A step in the air is part of that, and does not add to it.
inline double exit_jump_height(const Body& body) {
  constexpr double clearance_m = 0.05;
  return std::max(body.jump_height, body.height / 2 + body.step + clearance_m) - air_step(body);
}

inline double floor_snap_of(const Body& body) { return std::isfinite(body.floor_snap) ? body.floor_snap : body.step; }

inline double fall_gravity_of(const Body& body) { return body.fall_gravity > 0 ? body.fall_gravity : body.gravity; }

// The upward speed at take-off, in m/s.
inline double jump_speed(const Body& body) { return std::sqrt(2 * body.gravity * body.jump_height); }

inline double top_run_speed(const Body& body) { return std::max(body.speed, body.sprint_speed); }
inline double air_jump_height_of(const Body& body) {
  return body.air_jump_height > 0 ? body.air_jump_height : body.jump_height;
}
inline double wall_jump_speed_of(const Body& body) {
  return body.wall_jump_speed > 0 ? body.wall_jump_speed : body.speed;
}
inline bool has_short_jump(const Body& body) { return body.min_jump_height < body.jump_height; }
// The speed that it can keep its fall to, in m/s.
inline double slowest_fall(const Body& body) { return std::min(body.max_fall_speed, body.glide_sink); }
// The deepest drop that it survives, if it does its best.
inline double survivable_drop(const Body& body) { return std::isfinite(body.glide_sink) ? infinity : body.max_drop; }
// How far its feet rise with all its jumps but those off walls.
inline double highest_rise(const Body& body) { return body.jump_height + body.air_jumps * air_jump_height_of(body); }

// How long it can take to fall `depth` from the top of its arc, in s.
inline double fall_time(const Body& body, double depth) {
  const double gravity = fall_gravity_of(body);
  const double limit = slowest_fall(body);
  return 2 * depth * gravity <= square(limit) ? std::sqrt(2 * depth / gravity) : depth / limit + limit / (2 * gravity);
}

// How far its feet travel with all its moves in one leap that lands `rise` above the take-off; 0 if it cannot get that
// high. Each move in the air begins a new fall, and the body stays up longest if all falls are equally deep.
inline double jump_range(const Body& body, double rise) {
  if (rise > highest_rise(body)) return 0;
  const double speed = top_run_speed(body);
  const auto run_to_rise = [&](double height) { return speed * std::sqrt(2 * height / body.gravity); };
  const double falls = 1 + body.air_jumps + (body.dash_distance > 0 ? 1 : 0);
  const double depth = highest_rise(body) - rise;
  const double before_jump = std::min(fall_gravity_of(body) * square(body.coyote_time) / 2, depth / (falls + 1));
  return run_to_rise(body.jump_height) + body.air_jumps * run_to_rise(air_jump_height_of(body)) + body.dash_distance +
         speed * (std::min(body.coyote_time, fall_time(body, before_jump)) +
                  falls * fall_time(body, (depth - before_jump) / falls));
}

// How far past an edge the body's axis can be while its base still rests on the edge within the slope limit.
inline double edge_overhang(const Body& body) {
  return body.radius * (is_box(body) ? 1 : std::sin(radians(body.max_slope)));
}

// How far its feet are then below that edge.
inline double edge_sag(const Body& body) {
  return is_box(body) ? 0 : body.radius * (1 - std::cos(radians(body.max_slope)));
}

// How far above its feet a ledge can be for the body to get onto it in the air, by a step or a mantle.
inline double ledge_reach(const Body& body) { return std::max(air_step(body), body.mantle_height); }

// The highest ledge that it gets onto, by any of its moves but a wall jump.
inline double highest_ledge(const Body& body) {
  const double rise = highest_rise(body);
  return std::max({body.step, body.mantle_height, rise > 0 ? rise + std::max(edge_sag(body), ledge_reach(body)) : 0});
}

// The widest gap that it clears, edge to edge, where the far side is `rise` higher.
inline double widest_gap(const Body& body, double rise) {
  const double landing = jump_range(body, std::min(rise, highest_rise(body))) + 2 * edge_overhang(body);
  if (ledge_reach(body) == 0) return landing;
  return std::max(landing, jump_range(body, std::min(rise - ledge_reach(body), highest_rise(body))) +
                               edge_overhang(body) + body.radius);
}

}  // namespace levelproof
