// Picks the entities of a Quake 3 map that its game keeps and uses in one game mode.
#pragma once

#include "formats/quake/bsp_file.h"
#include "level/profile/import_rules.h"

namespace levelproof {

struct BspGame {
  GameMode mode;
  std::vector<const BspEntity*> entities;  // in the file's order
  bool has_other_modes;                    // another mode would have other entities

  [[nodiscard]] bool has_teams() const { return mode >= GameMode::Team; }
};

[[nodiscard]] BspGame game_of(const BspFile& bsp, GameMode mode);

[[nodiscard]] bool is_spawn(const BspEntity& entity);
[[nodiscard]] bool is_flag(const BspEntity& entity);
// Flags are items too.
[[nodiscard]] bool is_item(const BspEntity& entity);
// Whether Quake 3, Team Arena or OpenArena has this class of item. Mods add others.
[[nodiscard]] bool is_stock_item(const BspEntity& entity);
// "red" or "blue" for a team's spawn or flag, and otherwise empty.
[[nodiscard]] std::string team_of(const BspEntity& entity);

}  // namespace levelproof
