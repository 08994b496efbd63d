// The numeric settings, their keys and their ranges: one table for reading and for validating.
#pragma once

#include <array>
#include <string_view>

#include "level/profile.h"

namespace levelproof {

struct NumberRange {
  double least;
  double most;
  std::string_view unit;
};

struct BodyKey {
  std::string_view name;
  double Body::*field;
  NumberRange range;
};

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
};

// The settings that a key may raise. A body of another size would be another body.
inline constexpr std::array<std::string_view, 7> grantable_names{
    "jump_height", "speed", "step", "max_slope", "max_drop", "air_acceleration", "reach"};

// Null for any other name.
inline const BodyKey* grantable(std::string_view name) {
  if (std::ranges::find(grantable_names, name) == grantable_names.end()) return nullptr;
  return &*std::ranges::find(body_keys, name, &BodyKey::name);
}

inline constexpr NumberRange navmesh_cell_range{0.02, 5, "m"};

// Throws an InputError that names the key.
void require_in_range(std::string_view key, double value, const NumberRange& range);

}  // namespace levelproof
