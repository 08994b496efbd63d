#include "formats/tiles/editors/editor_readings.h"

#include <fmt/format.h>

#include "core/text.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

// A layer called `Player` with more tiles is the one at whose depth the player is drawn.
constexpr std::size_t most_tiles_of_marker_layer = 4;
constexpr std::size_t most_words_of_key = 3;
constexpr std::string_view gate_words = "gate gates portcullis hatch grate barrier forcefield";

// `KeyA`, `red key` and `red` give `a`, `red` and `red`.
std::string key_id_in(std::string_view text) {
  std::vector<std::string> words = words_in_name(text);
  std::erase(words, "key");
  return fmt::format("{}", fmt::join(words, ""));
}

// The first value among these properties that is a name, rather than a boolean or "none".
std::string first_name_of(const Labels& labels, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    std::string value = labels.property(key);
    if (!value.empty() && value != "true" && value != "false" && lower_case(value) != "none") return value;
  }
  return {};
}

// A bare `key`, `door` or `item` takes its ID or kind from its properties, or from its name if its class made it one.
std::string refined(const std::string& meaning, const Labels& labels, bool is_by_class) {
  const std::string bare = lower_case(meaning);
  const std::string sort = first_name_of(labels, {"type", "kind", "item"});
  if (bare == "item" && has_word(sort, {"key"})) return key_id_in(sort).empty() ? "key" : "key_" + key_id_in(sort);
  if (bare == "item" && !normalized_name(sort).empty()) return "item_" + normalized_name(sort);
  if (bare != "key" && bare != "door" && bare != locked_door_meaning) return meaning;
  std::string id = lock_of(labels);
  if (id.empty()) id = first_name_of(labels, {"color", "colour"});
  if (bare == locked_door_meaning) return key_id_in(id).empty() ? meaning : "door_" + key_id_in(id);
  if (id.empty() && is_by_class && words_in_name(labels.name).size() == 1) id = labels.name;
  return key_id_in(id).empty() ? meaning : bare + "_" + key_id_in(id);
}

Reading refined_marker_reading(const Labels& labels) {
  Reading reading = marker_reading(labels);
  if (!reading.meaning.empty()) reading.meaning = refined(reading.meaning, labels, !reading.is_by_name);
  return reading;
}

// The names of the rules for nodes that are no markers. `oneway_*` is among the parts of a side view.
Reading node_name_reading(const Labels& labels) {
  for (const auto& [name, sort] : names_in(labels)) {
    const NameMeaning named = read_name(name, {});
    const std::string_view meaning = named.is_pushable                    ? std::string_view(name)
                                     : named.volume == VolumeKind::Water  ? water_meaning
                                     : named.volume == VolumeKind::Ladder ? ladder_meaning
                                     : named.not_solid                    ? floor_meaning
                                     : named.pattern == "clip_*"          ? wall_meaning
                                                                          : "";
    if (meaning.empty()) continue;
    return {.meaning = std::string(meaning),
            .rule = fmt::format("{} '{}'", sort, name),
            .is_by_name = name == labels.name,
            .marker_name = name};
  }
  return {};
}

// A tile that is painted as a door is an open doorway, unless it `needs` something.
Reading marker_tile_reading(const Labels& labels) {
  Reading reading = refined_marker_reading(labels);
  for (const auto& entry : labels.properties) {
    if (!reading.meaning.empty() || labels.flag(entry.first) != true) continue;
    reading = marker_reading({entry.first, labels.kind});
    reading.rule = fmt::format("property '{}'", entry.first);
  }
  if (lower_case(reading.meaning) == "door" && labels.property("needs").empty()) reading.meaning = doorway_meaning;
  return reading;
}

Reading of_sort(Reading reading, std::string_view sort) {
  reading.rule = fmt::format("{} by {}", sort, reading.rule);
  return reading;
}

// The rule for tiles that are walls because they have collision shapes. Nothing if the profile names the walls.
Reading collision_shape_reading(const GridRules& rules) {
  if (rules.walls) return {};
  return {.meaning = std::string(wall_meaning), .rule = "tiles' collision shapes", .is_collision = true};
}

// What a tile or an object is if it does not say.
Reading inherited_reading(const Labels& labels, const Reading& of_layer, bool has_collision_shapes,
                          std::string_view sort, const GridRules& rules) {
  const bool is_guess = of_layer.is_guess || of_layer.meaning == harmful_meaning || of_layer.meaning == liquid_meaning;
  if (!of_layer.meaning.empty() && !is_guess) return of_layer;
  if (has_collision_shapes && !rules.walls) return collision_shape_reading(rules);
  return is_guess ? of_layer : of_sort(guessed_reading(labels, rules), sort);
}

bool is_hazard(const Reading& reading) {
  return is_deadly_meaning(reading.meaning) || reading.meaning == harmful_meaning;
}

// One set of tiles that collide often serves a side view's walls, and also its layers of one-way platforms or spikes.
bool overrules_collision(const Reading& of_layer, const Reading& own, const GridRules& rules) {
  const bool is_part =
      of_layer.meaning == one_way_meaning || of_layer.meaning == ladder_meaning || is_deadly_meaning(of_layer.meaning);
  return rules.is_side_view() && is_part && (own.meaning == wall_meaning || own.meaning == floor_meaning);
}

// A `Trap` may kill, but that is no reason to let the player through what is known to be a wall or deadly.
bool yields_to_layer(const Reading& own, const Reading& of_layer, bool has_collision_shapes) {
  return own.meaning == harmful_meaning && (has_collision_shapes || is_deadly_meaning(of_layer.meaning) ||
                                            (of_layer.meaning == wall_meaning && !of_layer.is_guess));
}

// The name with `door` for its last word, if that is `gate` or the like. Otherwise nothing.
std::string as_door_name(std::string_view name) {
  std::vector<std::string> words = words_in_name(name);
  std::erase(words, "locked");
  const auto last = std::find_if(words.rbegin(), words.rend(),
                                 [](const std::string& word) { return !without_final_number(word).empty(); });
  const auto is_gate = [](const std::string& word) { return is_among(word, gate_words); };
  if (last == words.rend() || !(is_gate(*last) || (words.size() == 2 && is_gate(words[0])))) return {};
  std::erase_if(words, is_gate);
  return words.empty() ? "door" : "door_" + words.front();
}

// Whether it is a volume that the player must keep out of.
bool is_zone(const std::string& meaning) {
  const NameMeaning named = read_name(meaning, {});
  return named.volume == VolumeKind::Kill || named.volume == VolumeKind::Forbidden || named.hurts;
}

Reading plain_tile_reading(const Labels& tile, const Reading& of_layer, bool has_collision_shapes,
                           const GridRules& rules) {
  if (Reading stated = stated_reading(tile, rules); !stated.meaning.empty())
    return of_layer.meaning == floor_meaning && stated.meaning == wall_meaning ? of_layer : of_sort(stated, "tiles");
  Reading own = node_name_reading(tile);
  if (own.meaning.empty()) own = conventional_reading(tile, rules);
  // A layer can say that nothing in it collides, and a tile that does not collide may still be deadly.
  if (of_layer.meaning == floor_meaning && own.meaning == wall_meaning) own = {};
  if (is_hazard(of_layer) && own.meaning == floor_meaning) own = {};
  if (yields_to_layer(own, of_layer, has_collision_shapes) || overrules_collision(of_layer, own, rules)) own = {};
  // The player's own tile collides, but is no wall.
  Reading marker = marker_tile_reading(tile);
  if (!marker.meaning.empty() && (own.meaning.empty() || own.meaning == floor_meaning ||
                                  own.meaning == harmful_meaning || is_kind(marker.meaning, MarkerKind::Spawn)))
    own = std::move(marker);
  return own.meaning.empty() ? inherited_reading(tile, of_layer, has_collision_shapes, "tiles", rules)
                             : of_sort(own, "tiles");
}

}  // namespace

PropertyTexts extras_of(const GridObject& object) {
  return with_extras(with_extras({}, object.labels.properties), object.of_layer.extras).extras;
}

bool has_extra(const GridObject& object, const std::string& key) {
  return object.labels.references.contains(key) || object.points.contains(key) || extras_of(object).contains(key);
}

bool has_path(const GridObject& object) {
  return object.labels.references.contains("path") || object.points.contains("path") ||
         states_a_path(extras_of(object));
}

Reading as_jump_pad(const Labels& labels, Reading reading) {
  if (!reading.setting.empty() || !labels.property("levelproof").empty()) return reading;
  if (reading.meaning == carrier_meaning) return {"jump_pad", reading.rule};
  for (const auto& [name, sort] : names_in(labels)) {
    if (read_name(name, {}).volume == VolumeKind::Pad) return {"jump_pad", fmt::format("the {} '{}'", sort, name)};
  }
  return reading;
}

bool is_kind(const std::string& meaning, MarkerKind kind) {
  if (meaning == locked_door_meaning) return kind == MarkerKind::Door;
  const std::optional<Marker> marker = read_name(meaning, {}).marker;
  return marker && marker->kind == kind;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = words_in_name(name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

std::string lock_of(const Labels& labels) {
  return first_name_of(labels, {"lockedwith", "key", "keyid", "requires", "requiredkey"});
}

bool is_switch(const Labels& labels) {
  return has_word(labels.name + " " + labels.kind, {"button", "switch", "lever", "plate"});
}

bool is_sensor(const Labels& labels) {
  return has_word(labels.kind + " " + labels.name, {"sensor", "trigger"}) ||
         std::ranges::any_of(std::array{"sensor", "issensor", "trigger", "istrigger"},
                             [&](const char* key) { return labels.flag(key) == true; });
}

Reading layer_marker_reading(const Labels& layer, std::size_t tile_count) {
  Reading reading = marker_reading(layer);
  const bool is_marker = std::ranges::any_of(std::array{MarkerKind::Spawn, MarkerKind::Goal, MarkerKind::Key},
                                             [&](MarkerKind kind) { return is_kind(reading.meaning, kind); });
  if (!is_zone(reading.meaning) && (!is_marker || tile_count > most_tiles_of_marker_layer)) return {};
  reading.rule = fmt::format("layer '{}'", layer.name);
  reading.is_only_for_nameless = is_marker;
  return reading;
}

Reading layer_reading_by_looks(const std::string& name, const GridRules& rules) {
  Reading reading = reading_by_looks(name, rules);
  reading.rule = fmt::format("layer '{}'", name);
  reading.is_only_for_nameless = true;
  return reading;
}

Reading tile_reading(const Labels& tile, const Reading& of_layer, bool has_collision_shapes, const GridRules& rules) {
  Reading reading = plain_tile_reading(tile, of_layer, has_collision_shapes, rules);
  const PropertyTexts extras = with_extras(with_extras({}, tile.properties), of_layer.extras).extras;
  if (extras.contains("launch") || extras.contains("apex")) reading = as_jump_pad(tile, std::move(reading));
  if (reading.meaning.empty() && extras.contains("damage") && parse_number(extras.at("damage")) > 0.0)
    reading = {.meaning = std::string(harmful_meaning),
               .rule = "tiles by property 'damage'",
               .label = "damage",
               .may_kill = true};
  reading.extras = reading.meaning == ignore_meaning ? PropertyTexts() : extras;
  return reading;
}

Reading reading_of(const GridObject& object, const GridRules& rules) {
  const Labels& labels = object.labels;
  const bool is_nameless = labels.name.empty() && labels.kind.empty();
  const bool is_device = is_switch(labels) || !object.refers_to.empty();
  const bool stands_apart = (object.of_layer.is_only_for_nameless && !is_nameless) ||
                            (object.of_layer.meaning == harmful_meaning && is_device);
  Reading layer = stands_apart ? Reading() : object.of_layer;
  layer.extras.clear();
  if (layer.meaning == ignore_meaning) return layer;
  Reading own = stated_reading(labels, rules);
  if (own.meaning.empty()) {
    own = refined_marker_reading(labels);
    if (object.is_among_enemies && is_kind(own.meaning, MarkerKind::Spawn) &&
        !has_word(labels.name + " " + labels.kind, {"player", "hero", "enemy"}))
      return {};
    // On a wall layer, an object such as `goal post` or `chest` is a wall, but one called `goal` or `player` is not.
    const bool has_shape = !object.outlines.empty() || !object.lines.empty();
    const bool is_end = std::ranges::count(std::array{"spawn", "goal"}, plain_name(own.meaning)) > 0;
    if (layer.meaning == wall_meaning && has_shape && !is_end && !is_zone(own.meaning) &&
        !is_kind(own.meaning, MarkerKind::Door))
      own = {};
  }
  if (own.meaning.empty()) own = node_name_reading(labels);
  if (own.meaning.empty()) {
    own = conventional_reading(labels, rules);
    if (yields_to_layer(own, layer, object.has_collision_shapes) || overrules_collision(layer, own, rules)) own = {};
    // On a teleporter, `one_way` is a setting of its link.
    if (own.meaning == one_way_meaning && !object.refers_to.empty()) own = {};
  }
  if (is_hazard(layer) && own.meaning == floor_meaning && own.setting.empty() && labels.property("levelproof").empty())
    own = {};
  own = own.meaning.empty() ? inherited_reading(labels, layer, object.has_collision_shapes, "objects", rules)
                            : of_sort(own, "objects");
  return has_extra(object, "launch") || has_extra(object, "apex") ? as_jump_pad(labels, std::move(own)) : own;
}

Reading collider_reading(const Labels& labels, const std::string& meaning, bool has_collision_shapes,
                         const GridRules& rules) {
  if (!is_kind(meaning, MarkerKind::Item) && !is_kind(meaning, MarkerKind::Key) && !is_kind(meaning, MarkerKind::Goal))
    return {};
  if (is_sensor(labels)) return {};
  const Reading stated = conventional_reading({.properties = labels.properties}, rules);
  if (stated.meaning == wall_meaning) return of_sort(stated, "markers");
  if (stated.meaning == floor_meaning || !has_collision_shapes || rules.walls) return {};
  if (has_word(labels.name + " " + labels.kind, {"chest", "crate", "barrel"})) return collision_shape_reading(rules);
  // The shape of a coin is as often the one that picks it up.
  const std::string& name = labels.kind.empty() ? labels.name : labels.kind;
  Reading guess = guessed_wall(name.empty() ? meaning : name, "");
  guess.rule = fmt::format("the collision shapes of '{}'", guess.label);
  guess.advice = "give it a property `solid` that is true or false";
  return guess;
}

Reading gate_reading(const Labels& labels) {
  const bool is_by_name = !as_door_name(labels.name).empty();
  const std::string door = as_door_name(is_by_name ? labels.name : labels.kind);
  if (door.empty()) return {};
  // Its properties say more about its key than the `Iron` of `IronGate` does.
  const std::string by_properties = refined("door", labels, false);
  return {by_properties == "door" ? door : by_properties,
          fmt::format("objects by {} '{}'", is_by_name ? "name" : "class", is_by_name ? labels.name : labels.kind)};
}

std::vector<std::string> keys_held_by(const Labels& labels) {
  std::vector<std::string> keys;
  for (const char* key : {"content", "contents", "contains", "loot", "drop", "drops", "reward", "gives", "items"}) {
    const std::string list = labels.property(key);
    for (const std::string_view entry : split(list, ",;")) {
      // The `content` of a sign is a sentence.
      if (has_word(entry, {"key"}) && words_in_name(entry).size() <= most_words_of_key &&
          entry.find_first_of(".!?") == std::string_view::npos)
        keys.push_back(key_id_in(entry).empty() ? "key" : "key_" + key_id_in(entry));
    }
  }
  return has_word(labels.name + " " + labels.kind, {"sign", "note", "text", "message"}) ? decltype(keys)() : keys;
}

}  // namespace levelproof
