// Defines the built-in bodies, and validates a whole profile.
#include "level/profile.h"

#include <fmt/core.h>

#include <utility>

#include "level/jump.h"
#include "level/profile/device.h"
#include "level/profile/profile_keys.h"

namespace levelproof {
namespace {

void validate_heights(const std::string& name, const Body& body) {
  if (body.crouch_height > body.height) {
    throw InputError(fmt::format("body.{}.crouch_height is {} m, but its height is only {} m", name, body.crouch_height,
                                 body.height));
  }
  if (body.moves != Locomotion::Walk || body.shape != BodyShape::Capsule) return;
  for (const auto& [key, height] : {std::pair{"height", body.height}, {"crouch_height", body.crouch_height}}) {
    if (height == 0 || height >= 2 * body.radius) continue;
    throw InputError(fmt::format("body.{}.{} is {} m, but a capsule of radius {} m is at least {} m tall", name, key,
                                 height, body.radius, 2 * body.radius));
  }
}

}  // namespace

Body creature_like(Body player) {
  player.flies = player.rides = player.steps_in_air = false;
  player.shape = BodyShape::Capsule;
  player.crouch_height = player.swim_speed = player.climb_speed = player.air_step = 0;
  const Body plain;
  for (const BodyKey& key : move_keys) player.*key.field = plain.*key.field;
  return player;
}

Body as_simulated(Body body) {
  if (body.moves != Locomotion::Walk) return body;
  const double padding = std::exchange(body.padding, 0);
  body.radius += padding;
  body.height += 2 * padding;
  if (body.crouch_height > 0) body.crouch_height += 2 * padding;
  if (std::exchange(body.rides_edges, false)) body.step += edge_sag(body);
  return body;
}

Profile as_simulated(Profile profile) {
  for (auto& entry : profile.bodies) entry.second = as_simulated(entry.second);
  return profile;
}

const BodyKey* grantable(std::string_view name) {
  const bool is_grantable =
      std::ranges::count(grantable_limits, name) > 0 || std::ranges::count(move_keys, name, &BodyKey::name) > 0;
  return is_grantable ? &*std::ranges::find(body_keys, name, &BodyKey::name) : nullptr;
}

Body with_grant(Body body, const BodyKey& key, double value) {
  constexpr std::array lower_is_better{&Body::min_jump_height, &Body::max_fall_speed, &Body::glide_sink};
  double& setting = body.*key.field;
  if (key.field == &Body::fall_gravity) {
    if (value > 0 && value < fall_gravity_of(body)) setting = value;
  } else if (key.field == &Body::dash_time) {
    setting = value;
  } else {
    setting = std::ranges::count(lower_is_better, key.field) > 0 ? std::min(setting, value) : std::max(setting, value);
  }
  return body;
}

std::map<std::string, Body> default_bodies(const Body& player) {
  Body bat = creature_like(player);
  bat.moves = Locomotion::Fly;
  bat.radius = 0.25;
  bat.altitude = 2.6;

  Body scorpion = creature_like(player);
  scorpion.moves = Locomotion::Crawl;
  scorpion.radius = 0.35;
  scorpion.height = 0.4;
  scorpion.step = 0.3;
  scorpion.jump_height = 0;

  Body serpent = creature_like(player);
  serpent.moves = Locomotion::Slither;
  serpent.radius = 0.4;
  serpent.length = 6;
  serpent.step = 0.2;
  serpent.jump_height = 0;

  Body mummy = creature_like(player);
  mummy.jump_height = 0;

  return {
      {std::string(player_body), player}, {"bat", bat}, {"scorpion", scorpion}, {"serpent", serpent}, {"mummy", mummy}};
}

void require_in_range(std::string_view key, double value, const NumberRange& range) {
  if (range.is_whole && value != std::floor(value))
    throw InputError(fmt::format("{} is {}, but must be a whole number", key, value));
  if (value >= range.least && value <= range.most) return;
  throw InputError(
      fmt::format("{} is {}, but must be from {} to {} {}", key, value, range.least, range.most, range.unit));
}

void validate(const Profile& profile) {
  if (!profile.bodies.contains(std::string(player_body))) throw InputError("the profile has no body.player");
  if (profile.player().moves != Locomotion::Walk) throw InputError("body.player.moves must be \"walk\"");
  for (const auto& [name, body] : profile.bodies) {
    require_all_in_range("body." + name, body_keys, body);
    if (body.flies && name != player_body)
      throw InputError(fmt::format("only the player has a flight mode; for body.{}, set moves = \"fly\"", name));
    validate_heights(name, body);
  }
  require_all_in_range("camera", camera_keys, profile.camera);
  if (profile.camera.min_distance > profile.camera.max_distance) {
    throw InputError(fmt::format("camera.min_distance is {} m, but camera.max_distance is only {} m",
                                 profile.camera.min_distance, profile.camera.max_distance));
  }
  for (const Device& device : profile.devices) {
    validate(device);
    if (std::ranges::count(profile.devices, device.name, &Device::name) > 1)
      throw InputError(fmt::format("two devices are called '{}'; give each its own device.name", device.name));
  }
  require_all_in_range("streaming", streaming_keys, profile.streaming);
  require_all_in_range("lighting", lighting_keys, profile.lighting);
  for (const auto& [name, scale] : profile.lighting.scales)
    require_in_range("lighting.scales." + name, scale, texel_scale_range);
  require_all_in_range("balance", fairness_keys, profile.balance);
  for (const auto& [kind, value] : profile.balance.values)
    require_in_range("balance.values." + kind, value, item_value_range);
  require_all_in_range("bots", bot_keys, profile.bots);
  require_in_range("navmesh.cell_size", profile.navmesh_cell_size, navmesh_cell_range);
}

}  // namespace levelproof
