// Interprets the names, properties and legend entries of 2D tile maps. A "meaning" is one of the words defined here, or
// the name of a marker or volume, such as `key_red` or `kill`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "level/naming/loose_names.h"
#include "level/naming/naming.h"
#include "level/profile/grid_rules.h"

namespace levelproof {

inline constexpr std::string_view wall_meaning = "wall";
inline constexpr std::string_view floor_meaning = "floor";
inline constexpr std::string_view doorway_meaning = "doorway";
inline constexpr std::string_view locked_door_meaning = "locked_door";
inline constexpr std::string_view ignore_meaning = "ignore";
inline constexpr std::string_view deadly_meaning = "kill";
inline constexpr std::string_view harmful_meaning = "hurt";  // whether it kills is a guess
// The rest are those of side views. A ladder and water are the volumes that any level may have.
inline constexpr std::string_view ladder_meaning = "ladder_volume";
inline constexpr std::string_view water_meaning = "water_volume";
inline constexpr std::string_view spikes_meaning = "kill_spikes";  // they fill half of their cell
inline constexpr std::string_view one_way_meaning = "oneway";
inline constexpr std::string_view slope_meaning = "slope";        // the cells beside it say which way it rises
inline constexpr std::string_view slope_up_meaning = "slope_up";  // to the right
inline constexpr std::string_view slope_down_meaning = "slope_down";
// These are guesses, which no profile can state.
inline constexpr std::string_view platform_meaning = "platform";  // a wall that may as well be one-way
inline constexpr std::string_view liquid_meaning = "water";       // water that may as well kill
inline constexpr std::string_view carrier_meaning = "carrier";    // a lift or a spring, which is not played

[[nodiscard]] bool is_grid_meaning(std::string_view text);
// The meaning that a word of a profile or of a `levelproof` property stands for, such as `ladder_volume` for "Ladder".
// Empty if none.
[[nodiscard]] std::string meaning_stated(std::string_view word);
[[nodiscard]] bool is_deadly_meaning(std::string_view meaning);
[[nodiscard]] bool is_slope_meaning(std::string_view meaning);
// Whether it is a wall, or something else that carries the player of a side view.
[[nodiscard]] bool is_solid_meaning(std::string_view meaning);

// Joins the words of a name without separators, so that `Player_Start` and `PlayerStart` compare equal.
[[nodiscard]] std::string normalized_name(std::string_view name);

// The marker that an editor's name stands for, such as `spawn` for `PlayerStart`. Empty if none.
[[nodiscard]] std::string marker_called(std::string_view name);
// The meaning of a legend's entry, such as "solid, wall". Empty if none of its words is known.
[[nodiscard]] std::string meaning_described(std::string_view description, const GridRules& rules);

using PropertyTexts = std::map<std::string, std::string>;  // by squeezed name

// The name, class and custom properties that a map editor gives to a layer, a tile or an object.
struct Labels {
  std::string name{};
  std::string kind{};  // its class
  PropertyTexts properties{};
  std::vector<std::string> tags{};  // further classes, such as LDtk's tags or the value of an enum
  bool lacks_defaults = false;      // it uses a class whose definition was not found
  std::map<std::string, std::vector<std::string>> references{};  // by property: the IDs of the objects that it holds

  // A tag also counts as a property that is true.
  void add_tag(const std::string& tag);
  [[nodiscard]] std::string property(const std::string& key) const;
  [[nodiscard]] std::optional<bool> flag(const std::string& key) const;
};

struct Reading {
  std::string meaning{};  // empty if nothing was recognised
  std::string rule{};     // what decided it, such as "property 'collides'"
  bool is_by_name = false;
  std::string setting{};              // of the profile that lists that name, class or property, if any
  std::string marker_name{};          // the name, class or tag that made it a marker
  bool is_guess = false;              // it is a wall that may as well be floor
  bool is_only_for_nameless = false;  // it is a layer's, and does not hold for objects with a name or a class
  bool is_collision = false;          // a property or a word such as `collision` says that it is a wall
  bool is_by_looks = false;           // it is a guess that holds only in a map that has no collisions of its own
  std::string label{};                // of a guess: the name, class or property that it is made of
  bool is_ground = false;             // it is a guess by looks in a side view, where nothing else could be stood on
  std::string advice{};               // of a guess: the line that settles it, if not the importer's
  bool may_kill = false;              // it only looks harmful, so its `damage` need not be that of a second
  PropertyTexts extras{};             // the properties that a glTF node would have as extras
};

// What a layer makes safe to walk on, of all that is drawn under it.
enum class Cover : std::uint8_t { Nothing, GuessedWalls, GuessedWallsAndHazards };

// The meaning that the profile, or a `levelproof` property, states explicitly.
[[nodiscard]] Reading stated_reading(const Labels& labels, const GridRules& rules);
// The meaning (wall, floor or kill) that conventional names and properties imply.
[[nodiscard]] Reading conventional_reading(const Labels& labels, const GridRules& rules);
// The stated meaning if there is one, and otherwise the conventional one.
[[nodiscard]] Reading ground_reading(const Labels& labels, const GridRules& rules);
// The conventional meaning of a layer. `Above Walls` and `Shadow Walls` are only drawn.
[[nodiscard]] Reading conventional_layer_reading(const Labels& layer, const GridRules& rules);
// A guess from the name of a layer or a value: `Trees` may be walls, and `Lava Edges` may kill.
[[nodiscard]] Reading reading_by_looks(const std::string& name, const GridRules& rules);
[[nodiscard]] Cover cover_called(std::string_view name);
// Whether it is the name of something that is mostly walked on, such as `grass` or `shallow_water`.
[[nodiscard]] bool names_open_ground(std::string_view name);
// Whether it is the name of a layer such as `Enemies`, whose spawns are not the player's.
[[nodiscard]] bool names_enemies(std::string_view name);
// A wall that may as well be floor, and that `[grid.legend]` settles by its label.
[[nodiscard]] Reading guessed_wall(const std::string& label, std::string rule);
// The name, the class and the tags, each with the word for what it is.
[[nodiscard]] std::vector<std::pair<std::string, const char*>> names_in(const Labels& labels);
// The marker that the name, the class or a tag stands for.
[[nodiscard]] Reading marker_reading(const Labels& labels);
// How far the name of a marker is from the naming rules.
[[nodiscard]] Looseness looseness_of(std::string_view name);
// A wall, as a guess, if the defaults of a class such as `Crate` are unknown, and may well say that it collides.
// Likewise if it collides on only some of its sides. In a side view, also what its name or class looks like.
[[nodiscard]] Reading guessed_reading(const Labels& labels, const GridRules& rules);

}  // namespace levelproof
