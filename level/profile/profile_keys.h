// The numeric settings, their keys and their ranges: one table for reading and for validating.
#pragma once

#include <array>
#include <string_view>

#include "level/profile.h"

namespace levelproof {

inline constexpr int profile_format = 1;

struct NumberRange {
  double least;
  double most;
  std::string_view unit;
  bool is_whole = false;
};

template <typename Owner>
struct NumberKey {
  std::string_view name;
  double Owner::*field;
  NumberRange range;
};

using BodyKey = NumberKey<Body>;
using CameraKey = NumberKey<Camera>;

inline constexpr std::array body_keys{
    BodyKey{"height", &Body::height, {0.1, 50, "m"}},
    BodyKey{"radius", &Body::radius, {0.05, 25, "m"}},
    BodyKey{"length", &Body::length, {0, 1000, "m"}},
    BodyKey{"step", &Body::step, {0, 25, "m"}},
    BodyKey{"max_slope", &Body::max_slope, {1, 85, "degrees"}},
    BodyKey{"speed", &Body::speed, {0.1, 100, "m/s"}},
    BodyKey{"gravity", &Body::gravity, {0.5, 200, "m/s^2"}},
    BodyKey{"jump_height", &Body::jump_height, {0, 100, "m"}},
    BodyKey{"air_acceleration", &Body::air_acceleration, {0, 10000, "m/s^2"}},
    BodyKey{"max_drop", &Body::max_drop, {0, infinity, "m"}},
    BodyKey{"reach", &Body::reach, {0, 50, "m"}},
    BodyKey{"attack_range", &Body::attack_range, {0, 1000, "m"}},
    BodyKey{"turn_rate", &Body::turn_rate, {10, 3600, "degrees/s"}},
    BodyKey{"altitude", &Body::altitude, {0, 1000, "m"}},
    BodyKey{"crouch_height", &Body::crouch_height, {0, 50, "m"}},
    BodyKey{"swim_speed", &Body::swim_speed, {0, 100, "m/s"}},
    BodyKey{"climb_speed", &Body::climb_speed, {0, 100, "m/s"}},
};

// The settings that a key may raise. A body of another size would be another body.
inline constexpr std::array<std::string_view, 7> grantable_names{
    "jump_height", "speed", "step", "max_slope", "max_drop", "air_acceleration", "reach"};

// Null for any other name.
inline const BodyKey* grantable(std::string_view name) {
  if (std::ranges::find(grantable_names, name) == grantable_names.end()) return nullptr;
  return &*std::ranges::find(body_keys, name, &BodyKey::name);
}

inline constexpr std::array camera_keys{
    CameraKey{"min_distance", &Camera::min_distance, {0, 100, "m"}},
    CameraKey{"max_distance", &Camera::max_distance, {0.1, 100, "m"}},
    CameraKey{"distance", &Camera::distance, {0, 100, "m"}},
    CameraKey{"altitude", &Camera::altitude, {0, 100, "m"}},
    CameraKey{"angle", &Camera::angle, {-89, 89, "degrees"}},
    CameraKey{"radius", &Camera::radius, {0.01, 10, "m"}},
    CameraKey{"max_speed", &Camera::max_speed, {0.1, 1000, "m/s"}},
    CameraKey{"field_of_view", &Camera::field_of_view, {1, 170, "degrees"}},
    CameraKey{"aspect", &Camera::aspect, {0.1, 10, "widths over a height"}},
    CameraKey{"near_plane", &Camera::near_plane, {0.001, 10, "m"}},
};

inline constexpr NumberRange navmesh_cell_range{0.02, 5, "m"};

// What any other body starts from.
[[nodiscard]] Body creature_like(Body player);

// Throws an InputError that names the key.
void require_in_range(std::string_view key, double value, const NumberRange& range);

}  // namespace levelproof
