#include "level/naming/grid_words.h"

#include <fmt/format.h>

#include "core/text.h"
#include "level/naming/side_words.h"

namespace levelproof {
namespace {

using NameWords = std::vector<std::string>;

// Each list has a space between its words.
constexpr std::string_view collision_words = "collision collisions collider colliders collide collides collidable";
constexpr std::string_view wall_words =
    "wall walls solid solids obstacle obstacles blocked blocking blocker blockers barrier barriers impassable";
constexpr std::string_view passable_words = "walkable passable";
// Further names of properties, without their separators. Grid Engine's is `ge_collide`.
constexpr std::string_view blocking_properties =
    "gecollide hascollision hascollider cancollide blocks blocksmovement blocksplayer unwalkable nonwalkable "
    "notwalkable impassible";
constexpr std::string_view passing_properties = "canwalk canwalkon canpass canenter traversable";
constexpr std::string_view one_sided_properties =
    "gecollideup gecollidedown gecollideleft gecollideright collideup collidedown collideleft collideright";
constexpr std::string_view deadly_words =
    "kill kills killzone killbox instakill lava acid deadly lethal fatal death deathzone pit pits abyss chasm hazard "
    "hazards spike spikes";
// A `LavaPool` is lava, but a `Lava Floor` may only look like it.
constexpr std::string_view pool_words = "pool pools lake lakes river rivers sea moat flow stream";
constexpr std::string_view harmful_words = "trap traps hole holes pitfall pitfalls magma poison toxic damage danger";
constexpr std::string_view surface_words = "floor floors ground field fields";
// Things that stop the player in most games, and the classes of properties that say whether something does.
constexpr std::string_view prop_words =
    "block blocks crate crates box barrel rock rocks boulder tree trees bush hedge fence pillar column statue water "
    "cliff prop furniture physics body";
constexpr std::string_view scenery_words =
    "blocks crate crates barrel barrels rock rocks stone stones boulder boulders tree trees trunk trunks forest bush "
    "bushes hedge hedges fence fences pillar pillars column columns statue statues water river rivers lake lakes ocean "
    "sea pond cliff cliffs mountain mountains building buildings house houses structures furniture";
constexpr std::string_view side_prop_words = "crate crates box boxes barrel barrels rock rocks stones boulder boulders";
constexpr std::string_view open_ground_words = "grass carpet rug sand road mud snow ice puddle shallow shallows";
constexpr std::string_view land_words = "ground floor floors land island islands terrain path paths roads dirt";
constexpr std::string_view bridge_words = "bridge bridges walkway walkways catwalk plank planks pier dock docks";
// Words of layers that are only drawn, over or under what the rest of their names say.
constexpr std::string_view overlay_words = "above over overhead overlay below under behind shadow shadows";
constexpr std::string_view decor_words =
    "decor deco decoration decorations decal decals glow light lights lighting lamp fx vfx effects particles smoke "
    "sign signs bullet";
// An object of such a class only bears the name of a marker, as the sign that says `Exit` does.
constexpr std::string_view accessory_classes =
    "sign signpost label text comment note decor deco decoration decal light lamp camera sound audio music";
// The last word of a name decides, because `Wall_tops` and `WallTorch` are not walls. These words are skipped.
constexpr std::string_view filler_words =
    "layer map tile tiles object objects mask grid shape shapes box boxes zone area";
constexpr std::string_view denying_words = "no non not back background bg fake secret";
constexpr std::string_view supply_words = "weapon ammo health armor armour";

// The first of the words that is in the list, or nothing.
std::string first_among(const NameWords& words, std::string_view list) {
  const auto found = std::ranges::find_if(words, [&](const std::string& word) { return is_among(word, list); });
  return found == words.end() ? "" : *found;
}

// Rooms and portals do not count: in a 2D map a `room` is usually a camera zone, and a `portal` leads to another map.
bool names_a_marker(std::string_view name) {
  const NameMeaning meaning = read_name(name, {});
  return meaning.marker || meaning.volume == VolumeKind::Kill || meaning.volume == VolumeKind::Secret ||
         meaning.volume == VolumeKind::Forbidden || meaning.hurts;
}

NameWords telling_words_of(std::string_view name) {
  NameWords words = without_numbers(words_in_name(name));
  while (words.size() > 1 && is_among(words.back(), filler_words)) words.pop_back();
  return any_among(words, denying_words) ? NameWords() : words;
}

std::string_view ground_called(std::string_view name) {
  const NameWords words = telling_words_of(name);
  if (words.empty()) return {};
  const bool has_deadly_word = any_among(words, deadly_words);
  if (is_among(words.back(), deadly_words) || (has_deadly_word && is_among(words.back(), pool_words)))
    return deadly_meaning;
  if (any_among(words, collision_words) || is_among(words.back(), wall_words)) return wall_meaning;
  const bool may_harm =
      is_among(words.back(), harmful_words) || (has_deadly_word && is_among(words.back(), surface_words));
  return may_harm && !any_among(words, decor_words) ? harmful_meaning : "";
}

bool is_players_spawn(std::string_view meaning) {
  const std::optional<Marker> marker = read_name(meaning, {}).marker;
  return marker && marker->kind == MarkerKind::Spawn && marker->body == player_body;
}

// A `slime` of the class `Spawn` is read as `spawn_slime`, so that it yields to the player's own spawn.
Reading spawn_of_whom(Reading reading, const Labels& labels) {
  if (!is_players_spawn(reading.meaning) || any_among(words_in_name(reading.marker_name), "player hero"))
    return reading;
  const auto says_enemy = [&](const auto& property) {
    return is_among(property.first, "enemy enemytype monster monstertype mob npc") && !property.second.empty() &&
           labels.flag(property.first).value_or(true);
  };
  if (names_enemies(labels.name) || std::ranges::any_of(labels.properties, says_enemy)) return {};
  const std::string owned = fmt::format("spawn_{}", fmt::join(without_numbers(words_in_name(labels.name)), "_"));
  if (!is_players_spawn(marker_called(labels.name)) && read_name(owned, {}).has_unknown_word) {
    reading.marker_name = owned;
    reading.rule += fmt::format(" and name '{}'", labels.name);
  }
  return reading;
}

std::string marker_described(const NameWords& words) {
  if (any_among(words, "door")) return std::string(any_among(words, "locked") ? locked_door_meaning : doorway_meaning);
  if (any_among(words, enemy_words)) return std::string(floor_meaning);
  if (any_among(words, "start spawn player entrance")) return "spawn";
  if (any_among(words, "exit goal finish end")) return "goal";
  if (any_among(words, "key")) return "key";
  if (any_among(words, supply_words)) return "item_" + first_among(words, supply_words);
  return any_among(words, item_words) || any_among(words, "item") ? "item" : "";
}

std::string_view ground_described(const NameWords& words) {
  if (any_among(words, "solid impassable")) return wall_meaning;
  if (any_among(words, passable_words) || any_among(words, "floor")) return floor_meaning;
  if (any_among(words, wall_words) || any_among(words, collision_words) || any_among(words, "void bounds"))
    return wall_meaning;
  if (any_among(words, deadly_words)) return "kill";
  if (any_among(words, "block brick crate boulder fence statue tree trees rock pillar mountain water"))
    return wall_meaning;
  return any_among(words, "empty open air ladder ladders stair stairs bridge path") ? floor_meaning : "";
}

// Lists the name, the class and each true property, each paired with its description for a note.
std::vector<std::pair<std::string, std::string>> tags_of(const Labels& labels) {
  std::vector<std::pair<std::string, std::string>> tags;
  if (!labels.name.empty()) tags.emplace_back(labels.name, fmt::format("name '{}'", labels.name));
  if (!labels.kind.empty()) tags.emplace_back(labels.kind, fmt::format("class '{}'", labels.kind));
  for (const auto& [key, value] : labels.properties) {
    if (labels.flag(key) == true) tags.emplace_back(key, fmt::format("property '{}'", key));
  }
  return tags;
}

// An enum such as `collision` has words for its values.
std::optional<bool> solidity_flag(const Labels& labels, const std::string& key) {
  const std::string value = normalized_name(labels.property(key));
  if (is_among(value, wall_words) || is_among(value, "full all block static")) return true;
  return value == "none" ? std::optional(false) : labels.flag(key);
}

Reading reading_by_properties(const Labels& labels) {
  Reading reading;
  for (const auto& [key, value] : labels.properties) {
    const std::optional<bool> flag = solidity_flag(labels, key);
    const std::string_view word = std::string_view(key).substr(key.starts_with("is") ? 2 : 0);
    const bool is_solidity =
        is_among(word, collision_words) || is_among(word, wall_words) || is_among(word, blocking_properties);
    if (!flag || !(is_solidity || is_among(word, passable_words) || is_among(word, passing_properties))) continue;
    reading = {.meaning = std::string(*flag == is_solidity ? wall_meaning : floor_meaning),
               .rule = fmt::format("property '{}'", key),
               .is_collision = true};
    if (reading.meaning == wall_meaning) break;
  }
  return reading;
}

// In a side view, what a thing is counts for more than that it collides: spikes that collide still kill.
Reading side_part_reading(const Labels& labels) {
  for (const auto& [tag, rule] : tags_of(labels)) {
    const NameWords words = telling_words_of(tag);
    if (any_among(words, decor_words)) continue;
    std::string_view part = side_part_called(words);
    if (part.empty() && ground_called(tag) == deadly_meaning) part = deadly_meaning;
    if (!part.empty())
      return {.meaning = std::string(part), .rule = rule, .is_by_name = tag == labels.name, .label = tag};
  }
  const std::string top = top_only_property(labels);
  return top.empty() ? Reading() : Reading{std::string(one_way_meaning), fmt::format("property '{}'", top)};
}

// From the side, trees and mountains are the backdrop, and the ground is solid.
Reading side_reading_by_looks(const std::string& name, const NameWords& words, const GridRules& rules) {
  const std::string_view ground = side_ground_called(words);
  if (ground == liquid_meaning) return {.meaning = std::string(ground), .label = name};
  if (rules.walls || (ground.empty() && !is_among(words.back(), side_prop_words))) return {};
  Reading reading = guessed_wall(name, "");
  if (!ground.empty()) reading.meaning = ground;
  reading.is_by_looks = true;
  reading.is_ground = ground == wall_meaning;
  return reading;
}

}  // namespace

bool is_grid_meaning(std::string_view text) {
  const std::array words{wall_meaning, floor_meaning, doorway_meaning, locked_door_meaning, ignore_meaning};
  const NameMeaning meaning = read_name(text, {});
  return std::ranges::find(words, text) != words.end() || meaning.marker || meaning.volume || meaning.hurts ||
         meaning.is_pushable;
}

std::string meaning_stated(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> side_names{{{"air", floor_meaning},
                                                                                     {"ladder", ladder_meaning},
                                                                                     {"water", water_meaning},
                                                                                     {"spike", spikes_meaning},
                                                                                     {"spikes", spikes_meaning},
                                                                                     {"one_way", one_way_meaning},
                                                                                     {"one-way", one_way_meaning}}};
  std::string meaning = lower_case(word);
  for (const auto& [name, side_meaning] : side_names) {
    if (meaning == name) return std::string(side_meaning);
  }
  if (meaning == one_way_meaning || meaning.starts_with("oneway_")) return std::string(one_way_meaning);
  return is_slope_meaning(meaning) || is_grid_meaning(meaning) ? meaning : "";
}

bool is_deadly_meaning(std::string_view meaning) { return meaning == deadly_meaning || meaning == spikes_meaning; }

bool is_slope_meaning(std::string_view meaning) {
  return meaning == slope_meaning || meaning == slope_up_meaning || meaning == slope_down_meaning;
}

bool is_solid_meaning(std::string_view meaning) {
  return meaning == wall_meaning || meaning == one_way_meaning || meaning == platform_meaning ||
         is_slope_meaning(meaning);
}

std::string normalized_name(std::string_view name) { return fmt::format("{}", fmt::join(words_in_name(name), "")); }

std::string marker_called(std::string_view name) {
  if (names_a_marker(name)) return std::string(name);
  if (without_final_number(normalized_name(name)) == "lockeddoor") return std::string(locked_door_meaning);
  const LooseName loose = read_loose_name(name);
  return loose.looseness != Looseness::Hinted && names_a_marker(loose.role) ? loose.role : "";
}

std::string meaning_described(std::string_view description, const GridRules& rules) {
  if (description.find(' ') == std::string_view::npos && description != "door" && is_grid_meaning(description))
    return std::string(description);
  if (rules.is_side_view() && is_slope_meaning(description)) return std::string(description);
  // Text in brackets usually gives examples, so it is read only if the rest means nothing.
  for (const std::string_view text : {description.substr(0, description.find('(')), description}) {
    const NameWords words = words_in_name(text);
    if (words.size() == 2 && is_among(words[1], "key door") && text.find(',') == std::string_view::npos)
      return marker_called(text);
    if (std::string marker = marker_described(words); !marker.empty()) return marker;
    if (const std::string_view part = rules.is_side_view() ? side_part_described(words) : ""; !part.empty())
      return std::string(part);
    if (const std::string_view ground = ground_described(words); !ground.empty()) return std::string(ground);
  }
  return {};
}

std::string Labels::property(const std::string& key) const {
  const auto found = properties.find(key);
  return found == properties.end() ? "" : found->second;
}

void Labels::add_tag(const std::string& tag) {
  if (tag.empty()) return;
  tags.push_back(tag);
  properties.emplace(normalized_name(tag), "true");
}

std::optional<bool> Labels::flag(const std::string& key) const {
  const std::string value = lower_case(property(key));
  if (is_among(value, "true yes 1")) return true;
  return is_among(value, "false no 0") ? std::optional(false) : std::nullopt;
}

Reading stated_reading(const Labels& labels, const GridRules& rules) {
  const auto is_alike = [](std::string_view a, std::string_view b) {
    return a == b || (!normalized_name(a).empty() && normalized_name(a) == normalized_name(b));
  };
  for (const auto& [tag, rule] : tags_of(labels)) {
    for (const auto& [key, meaning] : rules.legend) {
      if (is_alike(key, tag)) return {meaning, rule + " in grid.legend", tag == labels.name, "grid.legend"};
    }
    for (const std::string& wall : rules.walls.value_or(NameWords())) {
      if (is_alike(wall, tag))
        return {std::string(wall_meaning), rule + " in grid.walls", tag == labels.name, "grid.walls"};
    }
  }
  const std::string own = lower_case(labels.property("levelproof"));
  if (own.empty()) return {};
  const std::string meaning = meaning_stated(own);
  if (meaning.empty()) throw InputError(fmt::format("a property 'levelproof' is '{}', which means nothing", own));
  return {meaning, "property 'levelproof'"};
}

Reading conventional_reading(const Labels& labels, const GridRules& rules) {
  if (Reading part = rules.is_side_view() ? side_part_reading(labels) : Reading(); !part.meaning.empty()) return part;
  Reading by_properties = rules.walls ? Reading() : reading_by_properties(labels);
  if (by_properties.meaning == wall_meaning) return by_properties;
  // Lava that does not collide still kills.
  const bool may_be_wall = !rules.walls && by_properties.meaning.empty();
  for (const auto& [tag, rule] : tags_of(labels)) {
    const std::string_view ground = ground_called(tag);
    if (ground.empty() || (ground == wall_meaning && !may_be_wall)) continue;
    return {.meaning = std::string(ground),
            .rule = rule,
            .is_by_name = tag == labels.name,
            .is_collision = any_among(words_in_name(tag), collision_words),
            .label = tag,
            .may_kill = ground == harmful_meaning};
  }
  if (parse_number(labels.property("damage")) > 0.0 && labels.name.empty() && labels.kind.empty())
    return {.meaning = std::string(harmful_meaning), .rule = "property 'damage'", .label = "damage", .may_kill = true};
  return by_properties;
}

Reading conventional_layer_reading(const Labels& layer, const GridRules& rules) {
  Reading reading = conventional_reading(layer, rules);
  const bool is_only_drawn = reading.meaning == wall_meaning && reading.is_by_name && !reading.is_collision &&
                             any_among(words_in_name(layer.name), overlay_words);
  return is_only_drawn ? conventional_reading({"", layer.kind, layer.properties}, rules) : reading;
}

Reading guessed_wall(const std::string& label, std::string rule) {
  return {.meaning = std::string(wall_meaning),
          .rule = std::move(rule),
          .is_guess = true,
          .label = label,
          .advice = fmt::format(R"(add "{}" = "wall" or "floor" to [grid.legend] in the profile)", label)};
}

Reading reading_by_looks(const std::string& name, const GridRules& rules) {
  NameWords words = telling_words_of(name);
  while (!words.empty() && is_among(words.back(), "base bottom lower deep animated")) words.pop_back();
  if (words.empty() || any_among(words, decor_words) || any_among(words, overlay_words)) return {};
  const bool may_harm = any_among(words, deadly_words) || any_among(words, harmful_words);
  if (rules.is_side_view() && !may_harm) return side_reading_by_looks(name, words, rules);
  if (cover_called(name) == Cover::GuessedWallsAndHazards) return {};
  if (!is_among(words.back(), scenery_words))
    return may_harm ? Reading{.meaning = std::string(harmful_meaning), .label = name, .may_kill = true} : Reading();
  if (rules.walls || any_among(words, "shallow stepping")) return {};
  Reading reading = guessed_wall(name, "");
  reading.is_by_looks = true;
  return reading;
}

Cover cover_called(std::string_view name) {
  const NameWords words = telling_words_of(name);
  if (words.empty() || any_among(words, "broken shadow shadows")) return Cover::Nothing;
  if (is_among(words.back(), bridge_words)) return Cover::GuessedWallsAndHazards;
  return is_among(words.back(), land_words) || names_open_ground(name) ? Cover::GuessedWalls : Cover::Nothing;
}

bool names_open_ground(std::string_view name) {
  const NameWords words = telling_words_of(name);
  return !words.empty() && (is_among(words.back(), open_ground_words) || words.front() == "shallow");
}

bool names_enemies(std::string_view name) {
  const NameWords words = words_in_name(name);
  return (any_among(words, enemy_words) || any_among(words, "npcs mobs creatures foes")) &&
         !any_among(words, "player players hero");
}

Reading ground_reading(const Labels& labels, const GridRules& rules) {
  Reading stated = stated_reading(labels, rules);
  return stated.meaning.empty() ? conventional_reading(labels, rules) : stated;
}

std::vector<std::pair<std::string, const char*>> names_in(const Labels& labels) {
  std::vector<std::pair<std::string, const char*>> names{{labels.name, "name"}, {labels.kind, "class"}};
  for (const std::string& tag : labels.tags) names.emplace_back(tag, "tag");
  return names;
}

Reading marker_reading(const Labels& labels) {
  std::vector<std::pair<std::string, const char*>> names = names_in(labels);
  const auto is_enemy = [](const auto& name) { return any_among(words_in_name(name.first), enemy_words); };
  if (std::any_of(names.begin() + 1, names.end(), is_enemy)) return {};
  if (const NameWords kind = without_numbers(words_in_name(labels.kind));
      !kind.empty() && is_among(kind.back(), accessory_classes))
    names.erase(names.begin());
  Reading reading;
  for (const auto& [name, sort] : names) {
    const std::string meaning = marker_called(name);
    // A later name counts only if it says the same more plainly, as for an `Exit` of the class `goal`.
    const bool is_plainer = lower_case(meaning) == reading.meaning && looseness_of(name) == Looseness::Plain;
    if (!meaning.empty() && (reading.meaning.empty() || is_plainer)) {
      reading = {.meaning = meaning,
                 .rule = fmt::format("{} '{}'", sort, name),
                 .is_by_name = name == labels.name,
                 .marker_name = name};
    }
  }
  return spawn_of_whom(std::move(reading), labels);
}

Looseness looseness_of(std::string_view name) {
  const std::string role = marker_called(name);
  if (read_name(role, {}).has_unknown_word) return Looseness::UnknownWord;
  return role == name ? Looseness::Plain : read_loose_name(name).looseness;
}

Reading guessed_reading(const Labels& labels, const GridRules& rules) {
  for (const auto& [name, sort] : {std::pair{&labels.kind, "class"}, {&labels.name, "name"}}) {
    Reading looks = rules.is_side_view() ? reading_by_looks(*name, rules) : Reading();
    if (looks.meaning.empty()) continue;
    looks.rule = fmt::format("{} '{}'", sort, *name);
    // A platform that is placed by itself is meant to be stood on, whatever else collides.
    looks.is_by_looks = looks.is_by_looks && looks.meaning != platform_meaning;
    return looks;
  }
  if (rules.walls) return {};
  for (const auto& [key, value] : labels.properties) {
    if (is_among(key, one_sided_properties) && labels.flag(key) == true)
      return guessed_wall(key, fmt::format("property '{}'", key));
  }
  if (!labels.lacks_defaults) return {};
  const auto is_prop = [](std::string_view name) {
    const NameWords words = without_numbers(words_in_name(name));
    return !words.empty() && (is_among(words.back(), prop_words) || is_among(words.back(), collision_words)) &&
           !any_among(words, denying_words);
  };
  const auto wall = [](const std::string& label, std::string_view sort) {
    return Reading{.meaning = std::string(wall_meaning),
                   .rule = fmt::format("{} '{}'", sort, label),
                   .is_guess = true,
                   .label = label};
  };
  if (is_prop(labels.kind)) return wall(labels.kind, "class");
  for (const auto& [key, value] : labels.properties) {
    if (value.empty() && is_prop(key)) return wall(key, "property");
  }
  return {};
}

}  // namespace levelproof
