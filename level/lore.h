// Reads and writes a level's lore: its place names and its factions. Reports show them, and no check reads them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "level/flag.h"
#include "level/level.h"

namespace levelproof {

// The member of a glTF scene's extras that holds the lore.
inline constexpr const char* lore_key = "levelproof_lore";
inline constexpr int lore_format = 1;

struct NamedPlace {
  std::string name;
  Vec3 position;
};

struct Faction {
  std::string team;
  std::string name;
  Flag flag;
};

struct Lore {
  std::vector<NamedPlace> places{};
  std::vector<Faction> factions{};
};

// Positions are converted to the file coordinates of `frame`.
[[nodiscard]] nlohmann::ordered_json write_lore(const Lore& lore, const Frame& frame = {});
// The same as text; empty if there are no places and no factions.
[[nodiscard]] std::string lore_text(const Lore& lore);
// Throws InputError.
[[nodiscard]] Lore read_lore(const std::string& text, const Frame& frame = {});

}  // namespace levelproof
