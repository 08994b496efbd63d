// Lists a profile's numeric settings with their keys and ranges. Reading, writing and validation share these tables.
#pragma once

#include <array>
#include <span>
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
using LightingKey = NumberKey<Lighting>;
using FairnessKey = NumberKey<Fairness>;
using BotKey = NumberKey<Bots>;
using StreamingKey = NumberKey<Streaming>;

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
    BodyKey{"padding", &Body::padding, {0, 1, "m"}},
    BodyKey{"floor_snap", &Body::floor_snap, {0, infinity, "m"}},
    BodyKey{"air_step", &Body::air_step, {0, 25, "m"}},
    BodyKey{"leeway", &Body::leeway, {0, 10, "m"}},
    BodyKey{"slope_leeway", &Body::slope_leeway, {0, 10, "m"}},
    BodyKey{"acceleration", &Body::acceleration, {0.5, infinity, "m/s^2"}},
    BodyKey{"sprint_speed", &Body::sprint_speed, {0, 100, "m/s"}},
    BodyKey{"air_jumps", &Body::air_jumps, {0, 10, "jumps", true}},
    BodyKey{"air_jump_height", &Body::air_jump_height, {0, 100, "m"}},
    BodyKey{"min_jump_height", &Body::min_jump_height, {0, infinity, "m"}},
    BodyKey{"fall_gravity", &Body::fall_gravity, {0, 1000, "m/s^2"}},
    BodyKey{"max_fall_speed", &Body::max_fall_speed, {0.1, infinity, "m/s"}},
    BodyKey{"coyote_time", &Body::coyote_time, {0, 2, "s"}},
    BodyKey{"dash_distance", &Body::dash_distance, {0, 100, "m"}},
    BodyKey{"dash_time", &Body::dash_time, {0.01, 4, "s"}},
    BodyKey{"mantle_height", &Body::mantle_height, {0, 50, "m"}},
    BodyKey{"wall_jump_height", &Body::wall_jump_height, {0, 100, "m"}},
    BodyKey{"wall_jump_speed", &Body::wall_jump_speed, {0, 100, "m/s"}},
    BodyKey{"glide_sink", &Body::glide_sink, {0.1, infinity, "m/s"}},
    BodyKey{"health", &Body::health, {1, 1e9, "of health"}},
};

// A stored profile has the keys from `padding` on only where they are set.
inline constexpr std::span<const BodyKey> rare_keys{std::ranges::find(body_keys, "padding", &BodyKey::name),
                                                    body_keys.end()};

// The keys from `acceleration` on. No creature has them from the player.
inline constexpr std::span<const BodyKey> move_keys{std::ranges::find(body_keys, "acceleration", &BodyKey::name),
                                                    body_keys.end()};

// With the move keys, these are what picking up a key may improve. A body of another size is another body.
inline constexpr std::array<std::string_view, 7> grantable_limits{
    "jump_height", "speed", "step", "max_slope", "max_drop", "air_acceleration", "reach"};

// Null for a name that no key can grant.
[[nodiscard]] const BodyKey* grantable(std::string_view name);
// The body with this setting, if that is better than its own.
[[nodiscard]] Body with_grant(Body body, const BodyKey& key, double value);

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

inline constexpr std::array lighting_keys{
    LightingKey{"texel_density", &Lighting::texel_density, {0.1, 256, "texels a metre"}},
    LightingKey{"atlas_size", &Lighting::atlas_size, {32, 8192, "pixels", true}},
    LightingKey{"ambient", &Lighting::ambient, {0, 200000, "lx"}},
    LightingKey{"dark", &Lighting::dark, {0, 200000, "lx"}},
    LightingKey{"occlusion_range", &Lighting::occlusion_range, {0.05, 10, "m"}},
    LightingKey{"occlusion_strength", &Lighting::occlusion_strength, {0, 1, "of full strength"}},
};

// Of `lighting.scales.NAME`.
inline constexpr NumberRange texel_scale_range{0.01, 100, "times the density"};

inline constexpr std::array fairness_keys{
    FairnessKey{"max_advantage", &Fairness::max_advantage, {0, 1, "as a share"}},
    FairnessKey{"max_win_share", &Fairness::max_win_share, {0.5, 1, "as a share"}},
    FairnessKey{"max_cover_distance", &Fairness::max_cover_distance, {1, 10000, "m"}},
    FairnessKey{"points", &Fairness::points, {100, 32000, "points", true}},
    FairnessKey{"matches", &Fairness::matches, {0, 100000, "matches", true}},
    FairnessKey{"seed", &Fairness::seed, {0, 1e15, "as a seed", true}},
};

inline constexpr std::array bot_keys{
    BotKey{"team_size", &Bots::team_size, {1, 32, "bots", true}},
    BotKey{"reaction_time", &Bots::reaction_time, {0, 10, "s"}},
    BotKey{"accuracy", &Bots::accuracy, {0.01, 1, "as a share"}},
    BotKey{"range", &Bots::range, {1, 10000, "m"}},
    BotKey{"field_of_view", &Bots::field_of_view, {10, 360, "degrees"}},
    BotKey{"fire_rate", &Bots::fire_rate, {0.1, 10, "shots a second"}},
    BotKey{"hits_to_kill", &Bots::hits_to_kill, {1, 100, "hits", true}},
    BotKey{"crouch", &Bots::crouch, {0.2, 1, "of its height"}},
};

// Of an item, and of `balance.values.KIND`.
inline constexpr NumberRange item_value_range{0, 1e9, "as a value"};

inline constexpr std::array streaming_keys{
    StreamingKey{"journey", &Streaming::journey, {10, 1e6, "m"}},
    StreamingKey{"rings", &Streaming::rings, {1, 16, "rings", true}},
    StreamingKey{"cache", &Streaming::cache, {0, 10'000, "chunks", true}},
    StreamingKey{"chunk_size", &Streaming::chunk_size, {0, 4096, "m"}},
    StreamingKey{"details", &Streaming::details, {1, 8, "levels", true}},
    StreamingKey{"seam_tolerance", &Streaming::seam_tolerance, {0.001, 100, "m"}},
    StreamingKey{"foot_tolerance", &Streaming::foot_tolerance, {0.001, 100, "m"}},
    StreamingKey{"enemies", &Streaming::enemies, {0, 64, "enemies", true}},
    StreamingKey{"enemy_interval", &Streaming::enemy_interval, {0.1, 3600, "s"}},
    StreamingKey{"seed", &Streaming::seed, {0, 1e15, "", true}},
};

inline constexpr NumberRange navmesh_cell_range{0.02, 5, "m"};

// The defaults of every other body: the player's settings without its special movement modes.
[[nodiscard]] Body creature_like(Body player);

// The body as it is simulated: its padding is part of its size, and what it rides up is part of its step.
[[nodiscard]] Body as_simulated(Body body);
[[nodiscard]] Profile as_simulated(Profile profile);

// Throws an InputError that names the key.
void require_in_range(std::string_view key, double value, const NumberRange& range);

// Checks each of the keys of one table, such as "camera".
template <typename Keys, typename Owner>
void require_all_in_range(const std::string& table, const Keys& keys, const Owner& owner) {
  for (const auto& key : keys) require_in_range(table + '.' + std::string(key.name), owner.*key.field, key.range);
}

}  // namespace levelproof
