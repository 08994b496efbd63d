#include "formats/gltf/collision_filters.h"

#include "core/text.h"
#include "formats/gltf/extras.h"

namespace levelproof {
namespace {

// Systems that are the player's by their names, the surest first, and some that are surely not.
constexpr std::array player_systems{"player", "players", "character", "characters", "pawn"};
constexpr std::array other_systems{"ai",      "bullet",   "bullets", "camera", "debris",     "enemies",    "enemy",
                                   "monster", "monsters", "npc",     "npcs",   "projectile", "projectiles"};

std::set<std::string> systems_in(const tinygltf::Value& filter, const char* key) {
  const tinygltf::Value& list = member(filter, key);
  std::set<std::string> names;
  for (int i = 0; i < static_cast<int>(list.ArrayLen()); ++i) {
    if (list.Get(i).IsString()) names.insert(list.Get(i).Get<std::string>());
  }
  return names;
}

bool accepts(const CollisionFilter& filter, const std::string& system) {
  return (filter.only.empty() || filter.only.contains(system)) && !filter.except.contains(system);
}

// Engines test layers against a mask, so one system in common is enough.
bool accepts(const CollisionFilter& filter, const CollisionFilter& other) {
  return other.systems.empty() ||
         std::ranges::any_of(other.systems, [&](const std::string& system) { return accepts(filter, system); });
}

// Whether the first collides with every system that the second does, but for those that are surely not the player's.
bool is_as_wide(const CollisionFilter& first, const CollisionFilter& second) {
  const auto is_no_loss = [&](const std::string& system) {
    return accepts(first, system) || !accepts(second, system) ||
           std::ranges::find(other_systems, lower_case(system)) != other_systems.end();
  };
  if (!second.only.empty()) return std::ranges::all_of(second.only, is_no_loss);
  return first.only.empty() && std::ranges::all_of(first.except, is_no_loss);
}

// The filter of a moving body in the system of this name, or else a plain member of it, if any filter names it at all.
std::optional<CollisionFilter> member_of(const std::set<CollisionFilter>& filters, std::string_view word,
                                         const std::set<CollisionFilter>& moving_bodies) {
  for (const CollisionFilter& filter : moving_bodies) {
    if (filter.systems.size() == 1 && lower_case(*filter.systems.begin()) == word) return filter;
  }
  for (const CollisionFilter& filter : filters) {
    for (const std::set<std::string>* names : {&filter.systems, &filter.only, &filter.except}) {
      if (const auto found = std::ranges::find(*names, word, lower_case); found != names->end())
        return CollisionFilter{{*found}};
    }
  }
  return std::nullopt;
}

}  // namespace

CollisionFilter read_collision_filter(const tinygltf::Value& filter) {
  return {systems_in(filter, "collisionSystems"), systems_in(filter, "collideWithSystems"),
          systems_in(filter, "notCollideWithSystems")};
}

PlayerFilter::PlayerFilter(FilterUses uses) : uses_(std::move(uses)) {
  if (uses_.player && uses_.player->systems.empty()) uses_.player.reset();
  for (const char* word : player_systems) {
    if (!uses_.player) uses_.player = member_of(uses_.all, word, uses_.moving_bodies);
  }
}

// The player collides with some static collider, or it would have no floor. So it collides with any filter that is as
// wide as all of theirs, unless its own filter says otherwise.
std::optional<bool> PlayerFilter::collides_with(const CollisionFilter& filter) const {
  if (uses_.player) return accepts(filter, *uses_.player) && accepts(*uses_.player, filter);
  const auto is_covered = [&](const CollisionFilter& other) { return is_as_wide(filter, other); };
  const auto is_hit_by = [&](const CollisionFilter& body) { return accepts(body, filter); };
  const bool is_sure =
      std::ranges::all_of(uses_.static_colliders, is_covered) && std::ranges::all_of(uses_.moving_bodies, is_hit_by);
  return is_sure ? std::optional(true) : std::nullopt;
}

}  // namespace levelproof
