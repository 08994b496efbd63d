#include "level/naming/grid_words.h"

#include <fmt/format.h>

#include "core/text.h"

namespace levelproof {
namespace {

using NameWords = std::vector<std::string>;

// Each list has a space between its words.
constexpr std::string_view collision_words = "collision collisions collider colliders collide collides collidable";
constexpr std::string_view wall_words =
    "wall walls solid solids obstacle obstacles blocked blocking blocker blockers barrier barriers impassable";
constexpr std::string_view passable_words = "walkable passable";
constexpr std::string_view deadly_words =
    "kill kills killzone killbox instakill lava acid deadly lethal fatal death deathzone pit pits abyss chasm hazard "
    "hazards spike spikes";
// Things that stop the player in most games, and the classes of properties that say whether something does.
constexpr std::string_view prop_words =
    "block blocks crate crates box barrel rock rocks boulder tree trees bush hedge fence pillar column statue water "
    "cliff prop furniture physics body";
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

bool any_among(const NameWords& words, std::string_view list) { return !first_among(words, list).empty(); }

NameWords without_numbers(NameWords words) {
  std::erase_if(words, [](const std::string& word) { return word[0] >= '0' && word[0] <= '9'; });
  return words;
}

// Rooms and portals do not count: in a 2D map a `room` is usually a camera zone, and a `portal` leads to another map.
bool names_a_marker(std::string_view name) {
  const NameMeaning meaning = read_name(name, {});
  return meaning.marker || meaning.volume == VolumeKind::Kill || meaning.volume == VolumeKind::Secret || meaning.hurts;
}

std::string_view ground_called(std::string_view name) {
  NameWords words = without_numbers(words_in_name(name));
  while (words.size() > 1 && is_among(words.back(), filler_words)) words.pop_back();
  if (words.empty() || any_among(words, denying_words)) return {};
  if (is_among(words.back(), deadly_words)) return "kill";
  return any_among(words, collision_words) || is_among(words.back(), wall_words) ? wall_meaning : "";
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
    const bool is_solidity = is_among(word, collision_words) || is_among(word, wall_words);
    if (!flag || !(is_solidity || is_among(word, passable_words))) continue;
    reading = {std::string(*flag == is_solidity ? wall_meaning : floor_meaning), fmt::format("property '{}'", key)};
    if (reading.meaning == wall_meaning) break;
  }
  return reading;
}

}  // namespace

bool is_grid_meaning(std::string_view text) {
  const std::array words{wall_meaning, floor_meaning, doorway_meaning, locked_door_meaning, ignore_meaning};
  const NameMeaning meaning = read_name(text, {});
  return std::ranges::find(words, text) != words.end() || meaning.marker || meaning.volume || meaning.hurts;
}

std::string normalized_name(std::string_view name) { return fmt::format("{}", fmt::join(words_in_name(name), "")); }

std::string marker_called(std::string_view name) {
  if (names_a_marker(name)) return std::string(name);
  if (without_final_number(normalized_name(name)) == "lockeddoor") return std::string(locked_door_meaning);
  const LooseName loose = read_loose_name(name);
  return loose.looseness != Looseness::Hinted && names_a_marker(loose.role) ? loose.role : "";
}

std::string meaning_described(std::string_view description) {
  if (description.find(' ') == std::string_view::npos && description != "door" && is_grid_meaning(description))
    return std::string(description);
  // Text in brackets usually gives examples, so it is read only if the rest means nothing.
  for (const std::string_view text : {description.substr(0, description.find('(')), description}) {
    const NameWords words = words_in_name(text);
    if (words.size() == 2 && is_among(words[1], "key door") && text.find(',') == std::string_view::npos)
      return marker_called(text);
    if (std::string marker = marker_described(words); !marker.empty()) return marker;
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
  if (!is_grid_meaning(own)) throw InputError(fmt::format("a property 'levelproof' is '{}', which means nothing", own));
  return {own, "property 'levelproof'"};
}

Reading conventional_reading(const Labels& labels, const GridRules& rules) {
  Reading by_properties = rules.walls ? Reading() : reading_by_properties(labels);
  if (by_properties.meaning == wall_meaning) return by_properties;
  // Lava that does not collide still kills.
  const bool may_be_wall = !rules.walls && by_properties.meaning.empty();
  for (const auto& [tag, rule] : tags_of(labels)) {
    const std::string_view ground = ground_called(tag);
    if (!ground.empty() && (may_be_wall || ground != wall_meaning))
      return {std::string(ground), rule, tag == labels.name};
  }
  return by_properties;
}

Reading ground_reading(const Labels& labels, const GridRules& rules) {
  Reading stated = stated_reading(labels, rules);
  return stated.meaning.empty() ? conventional_reading(labels, rules) : stated;
}

Reading marker_reading(const Labels& labels) {
  std::vector<std::pair<std::string, const char*>> names{{labels.name, "name"}, {labels.kind, "class"}};
  for (const std::string& tag : labels.tags) names.emplace_back(tag, "tag");
  const auto is_enemy = [](const auto& name) { return any_among(words_in_name(name.first), enemy_words); };
  if (std::any_of(names.begin() + 1, names.end(), is_enemy)) return {};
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
  return reading;
}

Looseness looseness_of(std::string_view name) {
  const std::string role = marker_called(name);
  if (read_name(role, {}).has_unknown_word) return Looseness::UnknownWord;
  return role == name ? Looseness::Plain : read_loose_name(name).looseness;
}

Reading guessed_reading(const Labels& labels, const GridRules& rules) {
  if (!labels.lacks_defaults || rules.walls) return {};
  const auto is_prop = [](std::string_view name) {
    const NameWords words = without_numbers(words_in_name(name));
    return !words.empty() && (is_among(words.back(), prop_words) || is_among(words.back(), collision_words)) &&
           !any_among(words, denying_words);
  };
  const auto wall = [](std::string rule) {
    return Reading{.meaning = std::string(wall_meaning), .rule = std::move(rule), .is_guess = true};
  };
  if (is_prop(labels.kind)) return wall(fmt::format("class '{}'", labels.kind));
  for (const auto& [key, value] : labels.properties) {
    if (value.empty() && is_prop(key)) return wall(fmt::format("property '{}'", key));
  }
  return {};
}

}  // namespace levelproof
