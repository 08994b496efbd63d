#include "formats/tiles/editors/grid_objects.h"

#include <fmt/format.h>

#include <set>

#include "core/polygon_2d.h"
#include "core/text.h"
#include "formats/tiles/editors/object_extras.h"
#include "formats/tiles/side_cells.h"
#include "level/naming/name_patterns.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

constexpr std::size_t max_names_listed = 8;
// How far from its middle a marker may move to get out of a wall.
constexpr int marker_leeway_cells = 8;
constexpr double deadly_line_width = 0.1;  // cells

// A hazard that has no area is given some: a point covers a cell, and a line a narrow strip.
std::vector<Outline2d> hazard_outlines_of(const GridObject& object) {
  std::vector<Outline2d> outlines;
  const auto add_strip = [&](const Vec3& from, const Vec3& to) {
    if (from == to) return;
    const Vec3 side = left_of(normalized(to - from)) * (deadly_line_width / 2);
    outlines.push_back({from - side, to - side, to + side, from + side});
  };
  for (const Outline2d& outline : object.outlines) {
    if (signed_area_xz(outline) != 0) {
      outlines.push_back(outline);
    } else {
      for_each_side(outline, add_strip);
    }
  }
  for (const std::vector<Vec3>& line : object.lines) {
    for (std::size_t i = 1; i < line.size(); ++i) add_strip(line[i - 1], line[i]);
  }
  if (outlines.empty())
    outlines.push_back(footprint_corners(Box{object.position, object.position}.grown({0.5, 0, 0.5})));
  return outlines;
}

// A door that is only a line still blocks the passage, and one that is only a point fills its cell.
std::vector<Outline2d> door_outlines_of(const GridObject& object) {
  std::vector<Outline2d> outlines = object.outlines;
  for (const std::vector<Vec3>& line : object.lines) {
    for (std::size_t i = 1; i < line.size(); ++i) outlines.push_back({line[i - 1], line[i]});
  }
  const CellRect cell = cells_under({object.position, object.position});
  if (outlines.empty()) outlines.push_back(footprint_corners(box_over({cell.column, cell.row, 1, 1})));
  return outlines;
}

bool is_said_to_be_unlocked(const Labels& labels) {
  return labels.flag("locked") == false || (labels.properties.contains("lockedwith") && lock_of(labels).empty());
}

bool is_said_to_be_locked(const Labels& labels) {
  return labels.flag("locked") == true || labels.flag("islocked") == true || !lock_of(labels).empty() ||
         (has_word(labels.name + " " + labels.kind, {"locked"}) && !is_said_to_be_unlocked(labels));
}

// The ID of a key or a door of that kind.
std::optional<std::string> id_in(const std::string& meaning, MarkerKind kind) {
  if (!is_kind(meaning, kind)) return std::nullopt;
  return read_name(meaning, {}).marker.value_or(Marker()).id;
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

// A switch on a wall is pressed from the cell before it. Nothing if that could be on either side.
std::optional<Vec3> switch_position_of(const GridObject& object, const CellMask& walls) {
  const CellRect cell = cells_under({object.position, object.position});
  if (!walls.has(cell.column, cell.row)) return object.position;
  std::vector<Vec3> free;
  for (const auto& [across, down] : {std::pair{0, 1}, {0, -1}, {1, 0}, {-1, 0}}) {
    const CellRect beside{cell.column + across, cell.row + down, 1, 1};
    if (walls.area().has(beside.column, beside.row) && !walls.has(beside.column, beside.row))
      free.push_back(box_over(beside).centre());
  }
  return free.size() == 1 ? std::optional(free.front()) : std::nullopt;
}

class ObjectPainter {
 public:
  ObjectPainter(const std::vector<GridObject>& objects, GridPainter& painter)
      : objects_(objects), painter_(painter), extras_(objects, painter) {
    for (const GridObject& object : objects) {
      if (const LooseName hint = read_loose_name(name_of(object)); is_kind(hint.role, MarkerKind::Key))
        hinted_keys_.insert(hint.id);
      for (const std::string& id : object.refers_to) referrers_[id].push_back(&object);
    }
  }

  void run() {
    std::vector<Reading> readings;
    readings.reserve(objects_.size());
    for (const GridObject& object : objects_) note_ids(object, readings.emplace_back(read(object)));
    std::vector<std::pair<const GridObject*, Reading>> rest;
    std::vector<const GridObject*> triggers;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const GridObject& object = objects_[i];
      Reading reading = as_gate(object, readings[i]).value_or(readings[i]);
      painter_.view_clues().add(object.labels, "an object");
      if (reading.meaning == ignore_meaning) continue;
      if (is_trigger(object)) {
        triggers.push_back(&object);
      } else if (is_solid_meaning(reading.meaning)) {
        add_solid(object, reading);
        add_held_keys(object, reading, true);
      } else {
        rest.emplace_back(&object, std::move(reading));
      }
    }
    for (const auto& [object, reading] : rest) {
      if (const auto id = id_in(reading.meaning, MarkerKind::Door)) {
        door_ids_.insert(*id);
        find_openers(*object);
      }
    }
    std::ranges::set_difference(key_ids_, door_ids_, std::back_inserter(idle_keys_));
    for (const auto& [object, reading] : rest) add_other(*object, reading);
    for (const GridObject* trigger : triggers) add_trigger(*trigger);
    add_notes();
  }

 private:
  // What the sidecar does to it, if that names it. Where names repeat, its node has a number that is not known yet.
  [[nodiscard]] std::optional<NodeChange> change_of(const GridObject& object) const {
    std::optional<NodeChange> all;
    for (const NodeChange& change : painter_.changes()) {
      const std::string stem = change.node.substr(0, change.node.rfind('#'));
      const auto captures = name_of(object).empty() ? std::nullopt : match_name(stem, name_of(object));
      if (!captures) continue;
      if (!all) all.emplace();
      if (stem != change.node) continue;
      if (!change.role.empty()) all->role = substitute_captures(change.role, *captures);
      all->moves |= change.moves;
      all->launches |= change.launches;
      all->shuts |= change.shuts;
    }
    return all;
  }

  [[nodiscard]] bool is_trigger(const GridObject& object) const {
    return has_extra(object, "shuts") || change_of(object).value_or(NodeChange()).shuts;
  }

  // The profile's name patterns are applied here, so that a door or a hazard that they name keeps its outline.
  [[nodiscard]] Reading named_reading(const GridObject& object) const {
    Reading reading = reading_of(object, painter_.rules());
    const std::optional<PatternRole> found = role_by_pattern(painter_.name_patterns(), name_of(object));
    if (!found || !reading.setting.empty() || reading.meaning == ignore_meaning) return reading;
    const std::string meaning = meaning_of_role(found->role);
    return meaning.empty() ? reading : Reading{meaning, fmt::format("objects by the pattern \"{}\"", found->pattern)};
  }

  [[nodiscard]] std::string meaning_of_role(const std::string& role) const {
    if (painter_.rules().is_side_view() && read_name(role, {}).is_one_way) return std::string(one_way_meaning);
    return is_grid_meaning(role) ? role : "";
  }

  [[nodiscard]] Reading read(const GridObject& object) const {
    if (extras_.is_track(object)) return {std::string(ignore_meaning)};
    Reading reading = named_reading(object);
    const NodeChange change = change_of(object).value_or(NodeChange());
    if (change.launches) reading = as_jump_pad(object.labels, std::move(reading));
    // The sidecar gives its role later, and until then the object only needs the shape for it.
    if (const NameMeaning role = read_name(change.role, {}); role.volume || role.hurts || role.is_pushable)
      reading = {change.role, "objects by the sidecar"};
    const bool needs_shape =
        change.moves || is_kind(change.role, MarkerKind::Door) || read_name(change.role, {}).is_one_way;
    if (needs_shape && reading.meaning.empty()) reading = {std::string(wall_meaning), "objects by the sidecar"};
    if (reading.meaning == carrier_meaning && (change.moves || has_path(object))) reading.meaning = wall_meaning;
    return reading;
  }

  // What moves and does not say that it is solid may be a platform as well as an enemy.
  [[nodiscard]] bool may_be_platform(const GridObject& object) const {
    return painter_.rules().is_side_view() && has_path(object) && !object.is_among_enemies &&
           std::ranges::none_of(names_in(object.labels), [](const auto& name) { return names_enemies(name.first); });
  }

  // Walls are merged, but for those that move or that the sidecar names.
  void add_solid(const GridObject& object, const Reading& reading) {
    const int ink = painter_.ink_for(reading);
    if (!has_path(object) && !change_of(object)) return paint_wall(object, ink, painter_);
    GridEntity thing = thing_of(object, "mover", true);
    const bool is_one_way = reading.meaning == one_way_meaning;
    for (const std::vector<Vec3>& line : object.lines) {
      if (is_one_way) std::ranges::move(board_outlines(line), std::back_inserter(thing.outlines));
      for (std::size_t i = 1; i < line.size() && !is_one_way; ++i) thing.outlines.push_back({line[i - 1], line[i]});
    }
    if (thing.outlines.empty() && (has_path(object) || change_of(object).value_or(NodeChange()).moves)) {
      painter_.add_doubt(thing.node.name, fmt::format("'{}' is left out, because it is a point; a mover needs a shape",
                                                      placed_name_of(object)));
    }
    thing.is_solid = true;
    painter_.add_entity(ink, std::move(thing));
  }

  void add_trigger(const GridObject& object) {
    GridEntity thing = thing_of(object, "trigger", false);
    thing.outlines = hazard_outlines_of(object);
    thing.is_solid = true;
    painter_.add_entity(std::nullopt, std::move(thing));
  }

  [[nodiscard]] static std::vector<std::string> held_keys_of(const GridObject& object, const Reading& reading) {
    const bool may_hold = reading.meaning.empty() || reading.meaning == wall_meaning ||
                          reading.meaning == floor_meaning || is_kind(reading.meaning, MarkerKind::Item) ||
                          is_kind(reading.meaning, MarkerKind::Spawn);
    return may_hold ? keys_held_by(object.labels) : std::vector<std::string>();
  }

  void note_ids(const GridObject& object, const Reading& reading) {
    if (const auto id = id_in(reading.meaning, MarkerKind::Key)) key_ids_.insert(*id);
    if (const auto id = id_in(reading.meaning, MarkerKind::Door)) door_ids_.insert(*id);
    for (const std::string& key : held_keys_of(object, reading))
      (is_said_to_be_locked(object.labels) ? locked_up_keys_ : key_ids_).insert(*id_in(key, MarkerKind::Key));
  }

  // A gate is a door if it is locked, or if a key or a switch is there for it. Any other may be a part of a fence.
  [[nodiscard]] std::optional<Reading> as_gate(const GridObject& object, const Reading& reading) const {
    const bool is_stated = !stated_reading(object.labels, painter_.rules()).meaning.empty() ||
                           role_by_pattern(painter_.name_patterns(), name_of(object));
    if (is_stated || !(reading.meaning.empty() || reading.meaning == wall_meaning)) return std::nullopt;
    Reading gate = gate_reading(object.labels);
    const std::optional<std::string> id = id_in(gate.meaning, MarkerKind::Door);
    if (!id) return std::nullopt;
    const bool has_key = key_ids_.contains(*id) && !door_ids_.contains(*id) && reading.meaning.empty();
    if (!has_key && !is_said_to_be_locked(object.labels) && openers_of(object).empty()) return std::nullopt;
    if (!key_ids_.contains(*id) && lock_of(object.labels).empty()) gate.meaning = "door";
    return gate;
  }

  [[nodiscard]] bool is_opener(const GridObject& object) const {
    const std::string meaning = read(object).meaning;
    if (!meaning.empty()) return is_kind(meaning, MarkerKind::Key);
    return is_switch(object.labels) && switch_position_of(object, painter_.walls());
  }

  // A door needs each key and switch that it refers to, or else the one that refers to it.
  [[nodiscard]] std::vector<const GridObject*> openers_of(const GridObject& door) const {
    std::vector<const GridObject*> openers;
    for (const std::string& id : door.refers_to) {
      if (const GridObject* found = extras_.object_with(id)) openers.push_back(found);
    }
    const auto referrers = referrers_.find(door.id);
    if (openers.empty() && referrers != referrers_.end() && referrers->second.size() == 1) openers = referrers->second;
    std::erase_if(openers, [&](const GridObject* opener) { return !is_opener(*opener); });
    return openers;
  }

  void find_openers(const GridObject& door) {
    for (const GridObject* opener : openers_of(door)) {
      extras_.rename(*opener);
      needs_[&door].push_back(extras_.node_name_of(*opener));
    }
  }

  [[nodiscard]] GridEntity thing_of(const GridObject& object, const std::string& fallback_name, bool may_move) const {
    const std::string name = extras_.node_name_of(object);
    GridEntity thing{{.name = name.empty() ? fallback_name : name,
                      .origin = free_position_of(object, painter_.walls()),
                      .extras = extras_.of(object, may_move)},
                     object.outlines};
    thing.node.extras.locked = thing.node.extras.locked || is_said_to_be_locked(object.labels);
    return thing;
  }

  // Returns whether the door is ever shut.
  bool lock_door(const GridObject& object, NodeExtras& extras) {
    const auto needs = needs_.find(&object);
    if (needs != needs_.end()) {
      extras.needs.insert(extras.needs.end(), needs->second.begin(), needs->second.end());
      extras.locked = false;
    }
    if (!extras.needs.empty() || !lock_of(object.labels).empty()) return true;
    const bool is_remote = referrers_.contains(object.id);
    if (is_remote) ++remote_doors_;
    return !is_remote && !is_said_to_be_unlocked(object.labels);
  }

  // A locked door that names no key takes the one that opens nothing else. Returns false if its key is not known, and
  // it has been made a wall that may as well be floor.
  bool find_key(const GridObject& door, const NodeExtras& extras, Reading& reading) {
    const std::string id = id_in(reading.meaning, MarkerKind::Door).value_or("");
    if (!extras.needs.empty() || key_ids_.contains(id)) return true;
    const bool takes_any = id.empty() && (extras.locked || reading.meaning == locked_door_meaning);
    if (takes_any && idle_keys_.size() == 1 && locked_up_keys_.empty()) {
      reading = {"door_" + idle_keys_.front(), reading.rule + ", with the only key that has no door"};
      return true;
    }
    const bool is_locked_up = locked_up_keys_.contains(id) || (takes_any && !locked_up_keys_.empty());
    if (!is_locked_up && (!takes_any || idle_keys_.empty())) return true;
    Reading guess = guessed_wall(name_of(door).empty() ? "door" : name_of(door), "");
    guess.rule = fmt::format("doors called '{}' whose key is {}", guess.label,
                             is_locked_up ? "in something that is locked" : "one of several");
    if (!is_locked_up) guess.advice = "give each a property `key` that names its key";
    paint_wall({.outlines = door_outlines_of(door)}, painter_.ink_for(guess), painter_);
    return false;
  }

  // What it takes to open a locked chest is not played, so its keys are left out.
  void add_held_keys(const GridObject& object, const Reading& reading, bool is_in_wall) {
    if (is_said_to_be_locked(object.labels)) return;
    for (const std::string& key : held_keys_of(object, reading)) {
      painter_.add_entity(
          painter_.ink_for({key, fmt::format("the contents of '{}'", name_of(object))}),
          {.node = {.name = key, .origin = object.position, .extras = {.grants = extras_.of(object, false).grants}},
           .outlines = object.outlines,
           .is_in_wall = is_in_wall});
    }
  }

  // Returns whether the marker has a collider.
  bool paint_collider(const GridObject& object, const Reading& reading) {
    const Reading wall =
        collider_reading(object.labels, reading.meaning, object.has_collision_shapes, painter_.rules());
    if (wall.meaning.empty() || object.outlines.empty()) return false;
    paint_wall(object, painter_.ink_for(wall), painter_);
    return true;
  }

  void add_other(const GridObject& object, Reading reading) {
    const std::string meaning = reading.meaning;
    const bool is_in_wall = paint_collider(object, reading);
    add_held_keys(object, reading, is_in_wall);
    if (meaning == floor_meaning || meaning == ignore_meaning || meaning == doorway_meaning) return;
    if (meaning.empty()) {
      if (!add_teleport(object)) add_unrecognised(object);
      return;
    }
    GridEntity thing = thing_of(object, reading.label.empty() || meaning != harmful_meaning ? meaning : reading.label,
                                may_move(meaning));
    thing.is_in_wall = is_in_wall;
    if (is_kind(meaning, MarkerKind::Door)) {
      if (!lock_door(object, thing.node.extras) || !find_key(object, thing.node.extras, reading)) return;
      thing.outlines = door_outlines_of(object);
    }
    if (read_name(meaning, {}).is_pushable) thing.outlines = door_outlines_of(object);
    if (const NameMeaning named = read_name(meaning, {});
        (named.volume && named.volume != VolumeKind::Secret) || named.hurts)
      thing.outlines = hazard_outlines_of(object);
    painter_.add_entity(painter_.ink_for(reading), std::move(thing));
  }

  bool add_teleport(const GridObject& object) {
    const std::string name = name_of(object);
    const GridObject* exit = object.refers_to.empty() ? nullptr : extras_.object_with(object.refers_to.front());
    if (exit == nullptr || !has_word(name + " " + object.labels.kind, {"teleporter", "teleport", "portal", "warp"}))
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
    add_end(*exit, 'b');
    return true;
  }

  // Adds an unrecognised object, which `needs` may refer to, and whose name may yet hint at a key or a door.
  void add_unrecognised(const GridObject& object) {
    if (may_be_platform(object)) {
      const std::string label = name_of(object).empty() ? "path" : name_of(object);
      painter_.add_entity(painter_.ink_for({.meaning = std::string(carrier_meaning),
                                            .rule = fmt::format("objects with a `path` and the name '{}'", label),
                                            .label = label}),
                          {});
    }
    if (read_name(name_of(object), {}).is_one_way && !painter_.rules().is_side_view()) {
      painter_.add_doubt(
          name_of(object),
          fmt::format(
              R"('{0}' is left out, because only a side view has one-way platforms; add "{0}" = "wall" or "floor" to [grid.legend] in the profile)",
              name_of(object)));
    }
    if (extras_.node_name_of(object).empty()) return;
    GridEntity thing = thing_of(object, "", false);
    const LooseName hint = read_loose_name(thing.node.name);
    thing.may_be_door = is_kind(hint.role, MarkerKind::Door) &&
                        (has_word(thing.node.name, {"locked"}) || hinted_keys_.contains(hint.id));
    thing.outlines = thing.may_be_door ? door_outlines_of(object) : std::vector<Outline2d>();
    if (extras_.is_awaited(object)) {
      thing.node.origin = switch_position_of(object, painter_.walls()).value_or(object.position);
    } else {
      unread_.insert(thing.node.name);
    }
    if (marker_called(thing.node.name).empty()) painter_.add_entity(std::nullopt, std::move(thing));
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
  ObjectExtras extras_;
  std::map<std::string, std::vector<const GridObject*>> referrers_;
  std::map<const GridObject*, std::vector<std::string>> needs_;  // by door
  std::set<std::string> hinted_keys_;                            // IDs
  std::set<std::string> key_ids_ = painter_.ids_of(MarkerKind::Key);
  std::set<std::string> door_ids_ = painter_.ids_of(MarkerKind::Door);
  std::set<std::string> locked_up_keys_;  // the IDs of those in locked chests
  std::vector<std::string> idle_keys_;    // the IDs that no door has
  std::set<std::string> unread_;
  int remote_doors_ = 0;
  int teleports_ = 0;
};

}  // namespace

void paint_wall(const GridObject& object, int ink, GridPainter& painter) {
  for (const Outline2d& outline : object.outlines) painter.add_obstacle(ink, outline);
  for (const std::vector<Vec3>& line : object.lines) painter.add_fence(ink, line);
  MergedObject named{name_of(object)};
  for (const Outline2d& outline : object.outlines) {
    for (const Vec3& corner : outline) named.bounds.add(corner);
  }
  if (!named.name.empty() && !named.bounds.empty()) painter.name_wall(std::move(named));
}

void paint_hazard(const GridObject& object, int ink, GridPainter& painter) {
  painter.add_tile_entity(ink, {{.name = std::string(deadly_meaning)}, hazard_outlines_of(object)});
}

void paint_objects(const std::vector<GridObject>& objects, GridPainter& painter) {
  ObjectPainter(objects, painter).run();
}

}  // namespace levelproof
