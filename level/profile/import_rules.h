// Holds a profile's settings for importing levels.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "level/level.h"
#include "level/profile/grid_rules.h"

namespace levelproof {

// Which meshes are solid. `Auto` is `Colliders` in a file with OMI physics, and under an engine if the file has any.
enum class Solidity : std::uint8_t { Auto, All, Colliders };

// The game mode whose entities are read from a Quake 3 map. `Auto` is the one that the map is likeliest made for.
enum class GameMode : std::uint8_t { Auto, Ffa, Tournament, Single, Team, Ctf, OneFlag };
// As an entity's `gametype` spells them.
inline constexpr std::array<std::string_view, 7> game_mode_names{"auto", "ffa", "tournament", "single",
                                                                 "team", "ctf", "oneflag"};

struct ImportRules {
  std::string engine{};
  std::optional<Frame> coordinates{};  // of the engine's editor, in which positions are given and reported
  std::optional<double> scale{};       // m in a unit of the file
  std::optional<UpAxis> up_axis{};     // of the file
  Solidity solid = Solidity::Auto;
  std::map<std::string, std::string> names{};  // roles, by the pattern of a node's name

  bool allow_absolute_paths = false;
  std::string map{};      // which level, of a file that holds several
  std::string navmesh{};  // the navmesh file, relative to the level's folder; {name} is the level's stem
  GameMode mode = GameMode::Auto;
  // Each of these can be left out, to see what is reached without it.
  bool pads = true;
  bool teleporters = true;
  bool movers = true;
  GridRules grid{};
  HeightmapRules heightmap{};

  // Each value that was set, as JSON by the path of its key, so that a report can record the rules in full.
  std::map<std::vector<std::string>, std::string> given{};
};

[[nodiscard]] const ImportRules& default_import_rules();

}  // namespace levelproof
