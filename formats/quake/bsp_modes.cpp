#include "formats/quake/bsp_modes.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {
namespace {

using Entities = std::vector<const BspEntity*>;

// Each list has a space before and after every class.
constexpr std::string_view free_spawn_classes = " info_player_deathmatch info_player_start ";
constexpr std::string_view team_spawn_classes =
    " team_ctf_redplayer team_ctf_blueplayer team_ctf_redspawn team_ctf_bluespawn ";
constexpr std::string_view team_flag_classes = " team_ctf_redflag team_ctf_blueflag ";
constexpr std::string_view stock_item_classes =
    " ammo_belt ammo_bfg ammo_bullets ammo_cells ammo_grenades ammo_lightning ammo_mines ammo_nails ammo_rockets"
    " ammo_shells ammo_slugs holdable_invulnerability holdable_kamikaze holdable_medkit holdable_portal"
    " holdable_teleporter item_ammoregen item_armor_body item_armor_combat item_armor_shard item_bluecube item_doubler"
    " item_enviro item_flight item_guard item_haste item_health item_health_large item_health_mega item_health_small"
    " item_invis item_quad item_redcube item_regen item_scout team_ctf_blueflag team_ctf_neutralflag team_ctf_redflag"
    " weapon_bfg weapon_chaingun weapon_gauntlet weapon_grapplinghook weapon_grenadelauncher weapon_lightning"
    " weapon_machinegun weapon_nailgun weapon_plasmagun weapon_prox_launcher weapon_railgun weapon_rocketlauncher"
    " weapon_shotgun ";
// These serve the map compiler, or another game. They are deleted as the map loads, so nothing can aim at them.
constexpr std::string_view deleted_classes = " info_null func_group light misc_model info_teleport_destination ";

bool is_among(std::string_view classes, const BspEntity& entity) {
  return classes.find(" " + entity.kind() + " ") != std::string_view::npos;
}

bool has_any(const Entities& entities, std::string_view classes) {
  return std::ranges::any_of(entities, [&](const BspEntity* entity) { return is_among(classes, *entity); });
}

// The game looks for the mode's name anywhere in a `gametype`.
bool is_spawned_in(GameMode mode, const BspEntity& entity) {
  const auto names_mode = [&](const std::string& key) {
    return entity.text(key).find(game_mode_names.at(static_cast<std::size_t>(mode))) != std::string::npos;
  };
  return !entity.is_set("notq3a") && !entity.is_set(mode >= GameMode::Team ? "notteam" : "notfree") &&
         !(mode == GameMode::Single && entity.is_set("notsingle")) && !names_mode("!gametype") &&
         (!entity.has("gametype") || names_mode("gametype")) && !is_among(deleted_classes, entity);
}

Entities entities_in(GameMode mode, const BspFile& bsp) {
  Entities entities;
  for (const BspEntity& entity : bsp.entities) {
    if (is_spawned_in(mode, entity)) entities.push_back(&entity);
  }
  // With flags, a player starts at a free spawn only for want of one of the four classes of team spawn.
  const bool has_bases = mode >= GameMode::Ctf;
  const bool has_team_spawns = std::ranges::all_of(split(team_spawn_classes, " "), [&](std::string_view kind) {
    return has_any(entities, fmt::format(" {} ", kind));
  });
  const bool has_team_flags = has_any(entities, team_flag_classes);
  std::erase_if(entities, [&](const BspEntity* entity) {
    if (is_among(free_spawn_classes, *entity)) return has_bases && has_team_spawns;
    if (entity->kind() == "team_ctf_neutralflag") return mode != GameMode::OneFlag && has_team_flags;
    return !has_bases && !team_of(*entity).empty();
  });
  return entities;
}

GameMode likeliest_mode(const BspFile& bsp) {
  if (has_any(entities_in(GameMode::Ctf, bsp), team_flag_classes)) return GameMode::Ctf;
  for (const GameMode mode :
       {GameMode::Ffa, GameMode::Team, GameMode::Tournament, GameMode::Single, GameMode::Ctf, GameMode::OneFlag}) {
    if (std::ranges::any_of(entities_in(mode, bsp), [](const BspEntity* entity) { return is_spawn(*entity); }))
      return mode;
  }
  return GameMode::Ffa;
}

}  // namespace

BspGame game_of(const BspFile& bsp, GameMode mode) {
  if (mode == GameMode::Auto) mode = likeliest_mode(bsp);
  BspGame game{mode, entities_in(mode, bsp), false};
  for (std::size_t other = 1; other < game_mode_names.size(); ++other)
    game.has_other_modes |= entities_in(static_cast<GameMode>(other), bsp) != game.entities;
  return game;
}

bool is_spawn(const BspEntity& entity) {
  return is_among(free_spawn_classes, entity) || is_among(team_spawn_classes, entity);
}

bool is_flag(const BspEntity& entity) { return is_stock_item(entity) && entity.kind().ends_with("flag"); }

bool is_item(const BspEntity& entity) {
  const std::string kind = entity.kind();
  const auto begins_it = [&](std::string_view prefix) { return kind.starts_with(prefix); };
  return is_flag(entity) || (kind != "item_botroam" &&
                             std::ranges::any_of(std::array{"item_", "weapon_", "ammo_", "holdable_"}, begins_it));
}

bool is_stock_item(const BspEntity& entity) { return is_among(stock_item_classes, entity); }

std::string team_of(const BspEntity& entity) {
  const std::string kind = entity.kind();
  return kind.starts_with("team_ctf_red") ? "red" : kind.starts_with("team_ctf_blue") ? "blue" : "";
}

}  // namespace levelproof
