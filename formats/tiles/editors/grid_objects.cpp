#include "formats/tiles/editors/grid_objects.h"

#include <fmt/format.h>

#include <set>

#include "core/polygon_2d.h"
#include "core/text.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

constexpr std::size_t max_names_listed = 8;
constexpr double max_keys = 1000;
// How far from its middle a marker may move to get out of a wall.
constexpr int marker_leeway_cells = 8;

bool is_kind(const std::string& meaning, MarkerKind kind) {
  if (meaning == locked_door_meaning) return kind == MarkerKind::Door;
  const std::optional<Marker> marker = read_name(meaning, {}).marker;
  return marker && marker->kind == kind;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = words_in_name(name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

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

std::string lock_of(const Labels& labels) {
  return first_name_of(labels, {"lockedwith", "key", "keyid", "requires", "requiredkey"});
}

// A bare `key`, `door` or `item` takes its ID or kind from its properties, or from its name if its class made it one.
std::string refined(const std::string& meaning, const Labels& labels, bool is_by_class) {
  const std::string bare = lower_case(meaning);
  const std::string sort = first_name_of(labels, {"type", "kind", "item"});
  if (bare == "item" && has_word(sort, {"key"})) return key_id_in(sort).empty() ? "key" : "key_" + key_id_in(sort);
  if (bare == "item" && !normalized_name(sort).empty()) return "item_" + normalized_name(sort);
  if (bare != "key" && bare != "door") return meaning;
  std::string id = lock_of(labels);
  if (id.empty()) id = first_name_of(labels, {"color", "colour"});
  if (id.empty() && is_by_class && words_in_name(labels.name).size() == 1) id = labels.name;
  return key_id_in(id).empty() ? meaning : bare + "_" + key_id_in(id);
}

Reading marker_reading(const Labels& labels) {
  if (has_word(labels.kind, {"enemy", "monster", "npc"})) return {};
  if (const std::string meaning = marker_called(labels.name); !meaning.empty())
    return {refined(meaning, labels, false), fmt::format("name '{}'", labels.name)};
  if (const std::string meaning = marker_called(labels.kind); !meaning.empty())
    return {refined(meaning, labels, true), fmt::format("class '{}'", labels.kind)};
  return {};
}

bool is_said_to_be_unlocked(const Labels& labels) {
  return labels.flag("locked") == false || (labels.properties.contains("lockedwith") && lock_of(labels).empty());
}

NodeExtras extras_of(const Labels& labels) {
  NodeExtras extras{.locked = labels.flag("locked") == true || !lock_of(labels).empty(),
                    .one_way = labels.flag("oneway") == true,
                    .consumable = labels.flag("consumable") == true};
  const std::string needs = labels.property("needs");
  for (const std::string_view need : split(needs, ", ")) extras.needs.emplace_back(need);
  extras.keys = static_cast<int>(std::clamp(parse_number(labels.property("keys")).value_or(0), 0.0, max_keys));
  extras.kind = labels.property("kind");
  extras.value = parse_number(labels.property("value"));
  return extras;
}

// An exit is often drawn half into the wall. It is then on the nearest free cell that it covers.
Vec3 free_position_of(const GridObject& object, const CellMask& walls) {
  const CellRect middle = cells_under({object.position, object.position});
  if (!walls.has(middle.column, middle.row) || object.outlines.empty()) return object.position;
  std::optional<Vec3> best;
  for (int row = middle.row - marker_leeway_cells; row <= middle.row + marker_leeway_cells; ++row) {
    for (int column = middle.column - marker_leeway_cells; column <= middle.column + marker_leeway_cells; ++column) {
      const Vec3 candidate = box_over({column, row, 1, 1}).centre();
      const bool is_free =
          walls.area().has(column, row) && !walls.has(column, row) && encloses(object.outlines.front(), candidate);
      if (is_free && (!best || distance(candidate, object.position) < distance(*best, object.position)))
        best = candidate;
    }
  }
  return best.value_or(object.position);
}

class ObjectPainter {
 public:
  ObjectPainter(const std::vector<GridObject>& objects, GridPainter& painter) : objects_(objects), painter_(painter) {
    for (const GridObject& object : objects) {
      if (!object.id.empty()) by_id_.emplace(object.id, &object);
      referred_to_.insert(object.refers_to.begin(), object.refers_to.end());
    }
  }

  void run() {
    std::vector<std::pair<const GridObject*, Reading>> rest;
    for (const GridObject& object : objects_) {
      Reading reading = reading_of(object, painter_.rules());
      if (reading.meaning == wall_meaning) {
        add_wall(object, painter_.ink_for(reading));
      } else {
        rest.emplace_back(&object, std::move(reading));
      }
    }
    for (const auto& [object, reading] : rest) add_other(*object, reading);
    add_notes();
  }

 private:
  static std::string name_of(const GridObject& object) {
    return object.labels.name.empty() ? object.labels.kind : object.labels.name;
  }

  void add_wall(const GridObject& object, int ink) {
    for (const Outline2d& outline : object.outlines) painter_.add_obstacle(ink, outline);
    for (const std::vector<Vec3>& line : object.lines) painter_.add_fence(ink, line);
  }

  [[nodiscard]] GridEntity thing_of(const GridObject& object, const std::string& fallback_name) const {
    const std::string name = name_of(object);
    return {{.name = name.empty() ? fallback_name : name,
             .origin = free_position_of(object, painter_.walls()),
             .extras = extras_of(object.labels)},
            object.outlines};
  }

  void add_other(const GridObject& object, const Reading& reading) {
    const std::string& meaning = reading.meaning;
    if (meaning == floor_meaning || meaning == ignore_meaning || meaning == doorway_meaning) return;
    if (meaning.empty()) {
      if (!add_teleport(object)) add_unrecognised(object);
      return;
    }
    GridEntity thing = thing_of(object, meaning);
    if (is_kind(meaning, MarkerKind::Door) && thing.node.extras.needs.empty() && lock_of(object.labels).empty()) {
      const bool is_remote = referred_to_.contains(object.id);
      if (is_remote) ++remote_doors_;
      if (is_remote || is_said_to_be_unlocked(object.labels)) return;
    }
    // A door that is only a line still blocks the passage.
    for (const std::vector<Vec3>& line : object.lines) {
      for (std::size_t i = 1; i < line.size(); ++i) thing.outlines.push_back({line[i - 1], line[i]});
    }
    painter_.add_entity(painter_.ink_for(reading), std::move(thing));
  }

  bool add_teleport(const GridObject& object) {
    const std::string name = name_of(object);
    const auto exit = object.refers_to.empty() ? by_id_.end() : by_id_.find(object.refers_to.front());
    if (exit == by_id_.end() ||
        !has_word(name + " " + object.labels.kind, {"teleporter", "teleport", "portal", "warp"}))
      return false;
    ++teleports_;
    const auto add_end = [&](const GridObject& end, char letter) {
      const std::string role = fmt::format("link_teleport{}_{}", teleports_, letter);
      painter_.add_entity(std::nullopt, {{.name = role,
                                          .origin = free_position_of(end, painter_.walls()),
                                          .extras = {.role = role, .one_way = letter == 'a'},
                                          .rule = fmt::format("the reference of '{}'", name)}});
    };
    add_end(object, 'a');
    add_end(*exit->second, 'b');
    return true;
  }

  // Adds an unrecognised object, which `needs` or a name pattern may refer to. It has no outline, so it is no volume.
  void add_unrecognised(const GridObject& object) {
    if (name_of(object).empty()) return;
    GridEntity thing = thing_of(object, "");
    thing.outlines.clear();
    unread_.insert(thing.node.name);
    if (!read_name(thing.node.name, {}).marker) painter_.add_entity(std::nullopt, std::move(thing));
  }

  void add_notes() {
    if (remote_doors_ > 0) {
      painter_.add_note(fmt::format("taken to be open: {} that another object refers to, and may open",
                                    counted(remote_doors_, "door")));
    }
    if (unread_.empty()) return;
    std::vector<std::string> names(unread_.begin(), unread_.end());
    names.resize(std::min(names.size(), max_names_listed));
    painter_.add_note(
        fmt::format("objects that are neither walls nor markers: '{}'{}; [grid.legend] can say what they are",
                    fmt::join(names, "', '"), names.size() < unread_.size() ? " and more" : ""));
  }

  const std::vector<GridObject>& objects_;
  GridPainter& painter_;
  std::map<std::string, const GridObject*> by_id_;
  std::set<std::string> referred_to_;
  std::set<std::string> unread_;
  int remote_doors_ = 0;
  int teleports_ = 0;
};

}  // namespace

Reading collision_shape_reading(const GridRules& rules) {
  return rules.walls ? Reading() : Reading{std::string(wall_meaning), "tiles' collision shapes"};
}

Reading reading_of(const GridObject& object, const GridRules& rules) {
  const Reading& layer = object.of_layer;
  if (layer.meaning == ignore_meaning) return layer;
  Reading own = stated_reading(object.labels, rules);
  if (own.meaning.empty()) {
    own = marker_reading(object.labels);
    // On a wall layer, an object such as `goal post` is a wall, not a marker.
    const bool has_shape = !object.outlines.empty() || !object.lines.empty();
    if (layer.meaning == wall_meaning && has_shape && !is_kind(own.meaning, MarkerKind::Door)) own = {};
  }
  if (own.meaning.empty()) own = conventional_reading(object.labels, rules);
  if (!own.meaning.empty()) return {own.meaning, "objects by " + own.rule};
  return layer.meaning.empty() && object.has_collision_shapes ? collision_shape_reading(rules) : layer;
}

void paint_objects(const std::vector<GridObject>& objects, GridPainter& painter) {
  ObjectPainter(objects, painter).run();
}

}  // namespace levelproof
