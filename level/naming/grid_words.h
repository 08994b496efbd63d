// What the names and descriptions in a flat map mean. A meaning is one of the words here, or the name of a marker or
// volume, such as `key_red` or `kill`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "level/profile/grid_rules.h"

namespace levelproof {

inline constexpr std::string_view wall_meaning = "wall";
inline constexpr std::string_view floor_meaning = "floor";
inline constexpr std::string_view doorway_meaning = "doorway";
inline constexpr std::string_view locked_door_meaning = "locked_door";
inline constexpr std::string_view ignore_meaning = "ignore";

[[nodiscard]] bool is_grid_meaning(std::string_view text);

// In lower case. `PlayerStart2` has three.
[[nodiscard]] std::vector<std::string> words_in_name(std::string_view name);
// Its words with nothing between them.
[[nodiscard]] std::string squeezed(std::string_view name);

// The marker that an editor's name stands for, such as `spawn` for `PlayerStart`. Empty if none.
[[nodiscard]] std::string marker_called(std::string_view name);
// Of a legend's entry, such as "solid, wall". Empty if no word of it is known.
[[nodiscard]] std::string meaning_described(std::string_view description);

// What an editor says of a layer, a tile or an object.
struct Labels {
  std::string name{};
  std::string kind{};                               // its class
  std::map<std::string, std::string> properties{};  // by squeezed name

  [[nodiscard]] std::string property(const std::string& key) const;
  [[nodiscard]] std::optional<bool> flag(const std::string& key) const;
};

struct Reading {
  std::string meaning{};  // empty if nothing was recognised
  std::string rule{};     // what decided it, such as "property 'collides'"
};

// What the profile, or a property `levelproof`, makes of it.
[[nodiscard]] Reading stated_reading(const Labels& labels, const GridRules& rules);
// Whether it is a wall or deadly by the usual names and properties, or says that it is no wall.
[[nodiscard]] Reading usual_reading(const Labels& labels, const GridRules& rules);
// The first of the two that says anything.
[[nodiscard]] Reading ground_reading(const Labels& labels, const GridRules& rules);

}  // namespace levelproof
