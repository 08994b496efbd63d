#include "formats/tiles/grid_painter.h"

#include <fmt/format.h>

#include "core/text.h"
#include "formats/tiles/side_cells.h"
#include "level/naming/name_patterns.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"
#include "level/profile/grid_limits.h"
#include "level/profile/import_rules.h"

namespace levelproof {
namespace {

constexpr double door_thickness = 0.2;  // of a cell
constexpr int thickest_wall_between_doorways = 2;
constexpr std::size_t max_rules_listed = 12;

using CellSet = std::set<std::pair<int, int>>;

CellRect rect_of(const std::pair<int, int>& cell) { return {cell.second, cell.first, 1, 1}; }

// Removes the first cell and all that are 4-connected to it from the set, and returns them as rectangles.
std::vector<CellRect> take_connected(CellSet& cells) {
  std::vector patch{cells.extract(cells.begin()).value()};
  Box bounds;
  for (std::size_t next = 0; next < patch.size(); ++next) {
    const auto [row, column] = patch[next];
    bounds.add(box_over(rect_of(patch[next])));
    for (const auto& cell : {std::pair{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}}) {
      if (cells.erase(cell) > 0) patch.push_back(cell);
    }
  }
  CellMask mask(cells_under(bounds));
  for (const auto& [row, column] : patch) mask.set(column, row);
  return rectangles_of(std::move(mask));
}

void give_meaning(SceneNode& node, const Reading& reading) {
  const bool is_locked_door = reading.meaning == locked_door_meaning;
  node.extras.locked = node.extras.locked || is_locked_door;
  // A name that already is its meaning gets no role, so the project's name patterns still apply to it.
  if (reading.meaning == node.name && !is_locked_door) return;
  const bool is_wall = is_solid_meaning(reading.meaning) && reading.meaning != one_way_meaning;
  node.extras.role = is_locked_door ? "door" : is_wall ? "geometry" : reading.meaning;
  node.rule = reading.rule;
}

// The line that settles a guess gives the node's name, so that is one which the user's file has.
std::string node_name_of(const Reading& reading) {
  const bool is_guess = reading.is_guess || reading.meaning == harmful_meaning;
  if (is_guess && !reading.label.empty()) return reading.label;
  return reading.is_guess ? reading.rule : reading.meaning;
}

std::string list_of(std::vector<std::string> entries) {
  if (entries.size() > max_rules_listed) {
    const std::size_t rest = entries.size() - max_rules_listed;
    entries.resize(max_rules_listed);
    entries.push_back(fmt::format("and {} more", rest));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

}  // namespace

GridForm grid_form_of(const LevelSource& source) {
  GridForm form = source.rules.grid.form;
  form.cell_size = source.scale.value_or(form.cell_size);
  if (source.rules.grid.is_side_view()) {
    form.body_width = source.player_size.x;
    form.body_height = source.player_size.y;
  }
  return form;
}

GridPainter::GridPainter(const CellRect& area, const LevelSource& source)
    : rules_(source.rules.grid),
      name_patterns_(source.rules.names),
      changes_(source.changes),
      form_(grid_form_of(source)),
      pixels_{.is_side_view = form_.is_side_view()},
      grid_(area),
      knows_walls_(rules_.walls && rules_.walls->empty()) {
  if (area.columns == 0 || area.rows == 0) throw InputError("the map has no cells");
}

CellMask GridPainter::Ink::mask(const CellRect& area) const {
  CellMask mask(area);
  for (const auto& [row, column] : cells) mask.set(column, row);
  return mask;
}

void GridPainter::Ink::add_to(Grid& grid) const {
  for (const auto& [row, column] : cells) grid.walls.set(column, row);
  for (const Outline2d& outline : obstacles) grid.add_obstacle(outline);
  grid.fences.insert(grid.fences.end(), fences.begin(), fences.end());
}

int GridPainter::ink_for(Reading reading) {
  // Nothing else of a wall's is read, and tiles of one rule must share their ink.
  if (is_solid_meaning(reading.meaning))
    std::erase_if(reading.extras, [](const auto& extra) { return !is_among(extra.first, "path shuts"); });
  const auto [entry, is_new] = ink_numbers_.try_emplace({reading.meaning, reading.rule, reading.extras}, inks_.size());
  if (!is_new) return entry->second;
  Reading settled = reading;
  // The doubt about what may kill asks for a line in `[names]`, which holds for no node that has a role.
  if (reading.meaning == harmful_meaning && !reading.label.empty()) {
    if (const std::optional<PatternRole> found = role_by_pattern(name_patterns_, reading.label)) {
      settled.meaning = is_grid_meaning(found->role) ? found->role : std::string(ignore_meaning);
      settled.may_kill = false;
    }
  }
  if (reading.meaning == liquid_meaning) {
    settled.meaning = water_meaning;
    settled.may_kill = true;
  }
  const std::string& meaning = settled.meaning;
  if (is_solid_meaning(meaning) && meaning != wall_meaning && !form_.is_side_view())
    throw InputError(
        fmt::format(R"({} is "{}", which only a side view has; set grid.view = "side")", reading.rule, meaning));
  inks_.push_back(
      {settled, is_solid_meaning(meaning), meaning.empty() || meaning == floor_meaning || meaning == ignore_meaning});
  knows_walls_ = knows_walls_ || (inks_.back().is_wall && !reading.is_guess);
  // Objects bring their extras themselves, so these are those of tiles.
  const bool moves = (inks_.back().is_wall || meaning == carrier_meaning) && states_a_path(reading.extras);
  if (moves || reading.extras.contains("shuts")) {
    add_doubt(reading.rule, fmt::format("the `{}` of {} is not played, because only an object can have one",
                                        moves ? "path" : "shuts", reading.meaning.empty() ? "tiles" : reading.rule));
  }
  return entry->second;
}

void GridPainter::add_doubt(const std::string& subject, std::string message) {
  if (doubts_.size() < max_rules_listed && std::ranges::count(doubts_, message, &Doubt::message) == 0)
    doubts_.push_back({.subject = subject, .message = std::move(message), .kind = DoubtKind::Ambiguous});
}

NodeExtras GridPainter::extras_of(const Reading& reading) const {
  NodeExtras extras = extras_in(reading.extras, pixels_);
  extras.shuts.clear();
  if (!may_move(reading.meaning)) extras.path.clear();
  return extras;
}

void GridPainter::add_tile_entity(int ink, GridEntity thing) {
  Ink& used = inks_[ink];
  thing.node.extras = extras_of(used.reading);
  if (thing.node.extras.damage && read_name(used.reading.meaning, {}).hurts) {
    // The body is hurt once, however many of the tiles it touches.
    if (used.hurt) {
      require_within(instance_limit, ++thing_count_);
      std::ranges::move(thing.outlines, std::back_inserter(grid_.things[*used.hurt].outlines));
      return;
    }
    used.hurt = grid_.things.size();
  }
  add_entity(ink, std::move(thing));
}

void GridPainter::paint(int ink, int column, int row) {
  Ink& used = inks_[ink];
  if (used.is_floor || !grid_.walls.area().has(column, row)) return;
  ++used.uses;
  if (used.is_plain_wall()) return grid_.walls.set(column, row);
  if (!used.is_wall) require_within(instance_limit, ++marker_cells_);
  used.cells.emplace_back(row, column);
}

void GridPainter::cover(const std::vector<Vec3>& points, Cover cover) {
  if (cover == Cover::Nothing || form_.is_side_view()) return;
  std::optional<CellMask> covered;
  for (Ink& ink : inks_) {
    if (ink.cells.empty()) continue;
    const NameMeaning meaning = read_name(ink.reading.meaning, {});
    const bool is_hazard = meaning.volume == VolumeKind::Kill || meaning.hurts;
    if (!ink.reading.is_by_looks && !(is_hazard && cover == Cover::GuessedWallsAndHazards)) continue;
    if (!covered) {
      covered.emplace(grid_.walls.area());
      for (const Vec3& point : points) {
        const CellRect cell = cells_under({point, point});
        covered->set(cell.column, cell.row);
      }
    }
    std::erase_if(ink.cells, [&](const GridCell& cell) { return covered->has(cell.second, cell.first); });
  }
}

std::set<std::string> GridPainter::ids_of(MarkerKind kind) const {
  std::set<std::string> ids;
  for (const Ink& ink : inks_) {
    const std::optional<Marker> marker = read_name(ink.reading.meaning, {}).marker;
    if (ink.uses > 0 && marker && marker->kind == kind) ids.insert(marker->id);
  }
  return ids;
}

void GridPainter::paint(int ink, const Box& box) {
  if (inks_[ink].is_floor) return;
  const CellRect cells = cells_under(box);
  if (cells.columns == 1 && cells.rows == 1 && box == box_over(cells)) return paint(ink, cells.column, cells.row);
  if (inks_[ink].is_wall) return add_obstacle(ink, footprint_corners(box));
  if (inks_[ink].reading.meaning != doorway_meaning)
    add_tile_entity(ink,
                    {{.name = node_name_of(inks_[ink].reading), .origin = box.centre()}, {footprint_corners(box)}});
}

void GridPainter::add_obstacle(int ink, Outline2d outline) {
  ++inks_[ink].uses;
  const double triangles = 3.0 * static_cast<double>(outline.size());
  const std::size_t before = grid_.obstacles.size();
  if (!inks_[ink].is_plain_wall()) {
    inks_[ink].obstacles.push_back(std::move(outline));
  } else {
    grid_.add_obstacle(std::move(outline));
  }
  if (!inks_[ink].is_plain_wall() || grid_.obstacles.size() > before) obstacle_triangles_ += triangles;
  require_within(triangle_limit, obstacle_triangles_);
}

void GridPainter::add_fence(int ink, std::vector<Vec3> line) {
  ++inks_[ink].uses;
  require_within(triangle_limit, obstacle_triangles_ += 3.0 * static_cast<double>(line.size()));
  (inks_[ink].is_plain_wall() ? grid_.fences : inks_[ink].fences).push_back(std::move(line));
}

void GridPainter::add_entity(std::optional<int> ink, GridEntity thing) {
  require_within(instance_limit, ++thing_count_);
  if (ink) {
    ++inks_[*ink].uses;
    if (inks_[*ink].reading.meaning == carrier_meaning) return;
    give_meaning(thing.node, inks_[*ink].reading);
    thing.marker_name = inks_[*ink].reading.marker_name;
  }
  grid_.things.push_back(std::move(thing));
}

// A spawn or a goal whose name is looser than another's, and than `least`, loses the role that it was given here. The
// rules for the nodes of every format then decide by its name what becomes of it.
void GridPainter::yield_loose_names(MarkerKind kind, Looseness least) {
  std::vector<std::pair<GridEntity*, Looseness>> named;
  Looseness closest = Looseness::Hinted;
  for (GridEntity& thing : grid_.things) {
    const NameMeaning meaning = read_name(role_or_name_of(thing.node), {});
    if (!meaning.marker || meaning.marker->kind != kind || meaning.marker->body != player_body) continue;
    named.emplace_back(&thing,
                       looseness_of(thing.marker_name.empty() ? role_or_name_of(thing.node) : thing.marker_name));
    closest = std::min(closest, named.back().second);
  }
  for (const auto& [thing, looseness] : named) {
    if (looseness <= std::max(closest, least) || thing->marker_name.empty()) continue;
    *thing = {{.name = thing->marker_name, .origin = thing->node.origin}};
  }
}

// Some maps draw each room with its own walls, and a doorway only on the inner side of them.
void GridPainter::join_doorways() {
  CellSet doorways;
  for (const Ink& ink : inks_) {
    if (ink.reading.meaning == doorway_meaning) doorways.insert(ink.cells.begin(), ink.cells.end());
  }
  std::vector<CellRect> between;
  for (const auto& [row, column] : doorways) {
    for (const auto& [down, across] : {std::pair{0, 1}, {1, 0}}) {
      int walls = 0;
      while (walls < thickest_wall_between_doorways &&
             grid_.walls.has(column + across * (walls + 1), row + down * (walls + 1)))
        ++walls;
      if (walls > 0 && doorways.contains({row + down * (walls + 1), column + across * (walls + 1)}))
        between.push_back({column + across, row + down, across != 0 ? walls : 1, down != 0 ? walls : 1});
    }
  }
  // Keep the wall between two doorways that are in the same wall. It has floor on both sides.
  std::erase_if(between, [&](const CellRect& gap) {
    const bool is_across = doorways.contains({gap.row, gap.column - 1});
    const int down = is_across ? 1 : 0;
    return !grid_.walls.has(gap.column - (1 - down), gap.row - down) &&
           !grid_.walls.has(gap.column + (1 - down), gap.row + down) &&
           (is_across ? grid_.walls.has(gap.column - 2, gap.row) : grid_.walls.has(gap.column, gap.row - 2));
  });
  if (between.empty()) return;
  const std::string pairs = counted(std::ssize(between), "pair");
  notes_.push_back(rules_.join_doorways
                       ? fmt::format("the wall is opened between {} of doorways that face each other", pairs)
                       : fmt::format("there is a wall between {} of doorways that face each other; to open it, set "
                                     "grid.join_doorways = true",
                                     pairs));
  for (const CellRect& gap : between) grid_.walls.fill(gap, !rules_.join_doorways);
}

// Between two walls a door is a thin panel. Elsewhere it fills its cells, because its direction is unknown.
Outline2d GridPainter::door_outline(const CellRect& cells) const {
  bool spans_columns = true;
  bool spans_rows = true;
  for (int row = cells.row; row < cells.end_row(); ++row)
    spans_columns = spans_columns && grid_.walls.has(cells.column - 1, row) && grid_.walls.has(cells.end_column(), row);
  for (int column = cells.column; column < cells.end_column(); ++column)
    spans_rows = spans_rows && grid_.walls.has(column, cells.row - 1) && grid_.walls.has(column, cells.end_row());
  Vec3 margin;
  if (spans_columns && !spans_rows) margin.z = (door_thickness - cells.rows) / 2;
  if (spans_rows && !spans_columns) margin.x = (door_thickness - cells.columns) / 2;
  // Seen from the side, one between two floors is a hatch, and lies flush with them.
  const Vec3 shift{0, 0, form_.is_side_view() ? margin.z : 0};
  const Box panel = box_over(cells).grown(margin);
  return footprint_corners(Box{panel.min + shift, panel.max + shift});
}

std::vector<Outline2d> GridPainter::outlines_of(const std::vector<CellRect>& patch, const std::string& role) const {
  const NameMeaning meaning = read_name(role, {});
  if (meaning.marker && meaning.marker->kind == MarkerKind::Door && patch.size() == 1) return {door_outline(patch[0])};
  const bool is_hazard = form_.is_side_view() && meaning.volume == VolumeKind::Kill;
  std::vector<Outline2d> outlines;
  for (const CellRect& cells : patch) {
    if (is_hazard && role == spikes_meaning) {
      std::ranges::move(spike_outlines(cells, grid_.walls), std::back_inserter(outlines));
    } else {
      outlines.push_back(is_hazard ? pool_outline(cells) : footprint_corners(box_over(cells)));
    }
  }
  return outlines;
}

// Adjacent cells of a door or a volume form one entity. Any other cell is a marker of its own.
void GridPainter::add_markers(const Ink& ink) {
  const std::string role = ink.reading.meaning == locked_door_meaning ? "door" : ink.reading.meaning;
  const NameMeaning meaning = read_name(role, {});
  const bool is_door = meaning.marker && meaning.marker->kind == MarkerKind::Door;
  NodeExtras extras = extras_of(ink.reading);
  extras.role = role;
  extras.locked = extras.locked || ink.reading.meaning == locked_door_meaning;
  std::vector<std::vector<CellRect>> patches;
  for (CellSet cells(ink.cells.begin(), ink.cells.end()); !cells.empty();) {
    patches.push_back(is_door || meaning.volume || meaning.hurts || joins_marker_cells_
                          ? take_connected(cells)
                          : std::vector{rect_of(cells.extract(cells.begin()).value())});
  }
  for (const std::vector<CellRect>& patch : patches) {
    const CellRect& first = patch.front();
    const CellRect& largest =
        *std::ranges::max_element(patch, {}, [](const CellRect& cells) { return cells.columns * cells.rows; });
    GridEntity thing{{.name = patches.size() == 1 ? role : fmt::format("{}@{},{}", role, first.column, first.row),
                      .origin = box_over(joins_marker_cells_ ? largest : first).centre(),
                      .extras = extras,
                      .rule = ink.reading.rule}};
    if (meaning.hurts && !ink.reading.label.empty()) thing.node.name = node_name_of(ink.reading);
    thing.marker_name = ink.reading.marker_name;
    thing.outlines = outlines_of(patch, role);
    grid_.things.push_back(std::move(thing));
  }
}

// A marker on scenery is meant to be used: a key on a table is touched from beside it, and a house opens at its door.
void GridPainter::free_markers_from_scenery() {
  const auto is_scenery = [](const Ink& ink) { return ink.reading.is_by_looks && !ink.cells.empty(); };
  if (knows_collisions_ || form_.is_side_view() || std::ranges::none_of(inks_, is_scenery)) return;
  CellMask scenery(grid_.walls.area());
  for (const Ink& ink : inks_) {
    if (!is_scenery(ink)) continue;
    for (const auto& [row, column] : ink.cells) scenery.set(column, row);
  }
  std::vector<Vec3> freed;
  for (GridEntity& thing : grid_.things) {
    const std::optional<Marker> marker = read_name(role_or_name_of(thing.node), {}).marker;
    if (!marker || !thing.node.origin || thing.is_in_wall) continue;
    const Vec3 position = *thing.node.origin;
    const CellRect cell = cells_under({position, position});
    if (!scenery.has(cell.column, cell.row) || grid_.walls.has(cell.column, cell.row)) continue;
    if (marker->kind == MarkerKind::Goal || marker->kind == MarkerKind::Key || marker->kind == MarkerKind::Item) {
      thing.outlines = {footprint_corners(box_over({cell.column, cell.row, 1, 1}))};
      thing.is_in_wall = true;
    } else {
      freed.push_back(position);
    }
  }
  cover(freed, Cover::GuessedWalls);
}

void GridPainter::add_guess(Scene& scene, std::span<const Ink* const> inks) const {
  Grid guessed(grid_.walls.area());
  std::vector<std::string> rules;
  for (const Ink* ink : inks) {
    rules.push_back(ink->reading.rule);
    ink->add_to(guessed);
  }
  for (const CellRect& cells : rectangles_of(grid_.walls)) guessed.walls.fill(cells, false);
  const Reading& first = inks.front()->reading;
  const std::string why = fmt::format("it is made of {}, which may be walls or floor", list_of(rules));
  const std::string& advice = first.advice.empty() ? guess_advice_ : first.advice;
  add_guessed_walls(scene, node_name_of(first), extrude_walls(guessed, form_), why, advice);
}

// Water, and what has a `damage` but is not named as a hurt volume, may as well kill. Without a `damage`, the rules for
// the nodes of every format doubt it.
void GridPainter::add_deadly_guess(Scene& scene, const Reading& reading) const {
  const bool is_water = reading.meaning == water_meaning;
  const std::string message =
      is_water ? fmt::format(R"(the player swims in {}, but that may kill; add "{}" = "water" or "kill" to )"
                             "[grid.legend] in the profile",
                             reading.rule, reading.label)
               : fmt::format(R"(the `damage` of {} is taken to be that of a second, but a touch may kill; add "{}" = )"
                             R"("hurt" or "kill" to [names] in the profile)",
                             reading.rule, reading.label);
  Guess guess{{.subject = reading.label, .message = message, .kind = DoubtKind::Ambiguous}};
  for (const SceneNode& node : scene.nodes) {
    const SceneNode& owner = node.parent < 0 ? node : scene.nodes[node.parent];
    if (owner.rule != reading.rule || owner.extras.role != reading.meaning || !(is_water || owner.extras.damage))
      continue;
    for (const ScenePart& part : node.parts)
      guess.other_volumes.push_back({is_water ? "deadly water" : owner.name, VolumeKind::Kill, part.shape});
  }
  if (!guess.other_volumes.empty()) scene.guesses.push_back(std::move(guess));
}

void GridPainter::add_guesses(Scene& scene) const {
  std::set<std::string> doubted_rules;
  for (const Ink& ink : inks_) {
    if (ink.reading.may_kill && counts(ink) && doubted_rules.insert(ink.reading.rule).second)
      add_deadly_guess(scene, ink.reading);
  }
  if (!rules_.view) {
    if (const std::string why = why_side_view(grid_, view_clues_); !why.empty()) {
      scene.doubts.push_back(
          {.message = fmt::format(R"(the map looks like a side view: {}; set grid.view = "side", or if it is )"
                                  R"(seen from above, grid.view = "top")",
                                  why),
           .kind = DoubtKind::Ambiguous});
    }
  }
  std::vector<const Ink*> guesses;
  for (const Ink& ink : inks_) {
    if (ink.reading.is_guess && ink.reading.meaning == wall_meaning && counts(ink)) guesses.push_back(&ink);
  }
  // Each has a node of its own, so that a doubt names the one that matters. Past a few, they share the last.
  const std::size_t nodes = std::min(guesses.size(), max_rules_listed);
  for (std::size_t i = 0; i < nodes; ++i)
    add_guess(scene, std::span(guesses).subspan(i, i + 1 < nodes ? 1 : guesses.size() - i));
}

void GridPainter::add_import_notes(Scene& scene) const {
  std::vector<std::string> walls;
  std::vector<std::string> others;
  // Inks that differ only in their extras are listed as one.
  std::map<std::pair<std::string, std::string>, std::int64_t> all_uses;
  for (const Ink& ink : inks_) all_uses[{ink.reading.meaning, ink.reading.rule}] += ink.uses;
  for (const Ink& ink : inks_) {
    const std::int64_t uses = std::exchange(all_uses[{ink.reading.meaning, ink.reading.rule}], 0);
    if (uses == 0 || ink.reading.is_guess) continue;
    if (ink.is_plain_wall()) walls.push_back(fmt::format("{} ({})", ink.reading.rule, uses));
    if (!ink.is_plain_wall())
      others.push_back(fmt::format("{} as {} ({})", ink.reading.rule, ink.reading.meaning, uses));
  }
  const CellRect& area = grid_.walls.area();
  const std::string edges = form_.is_side_view()
                                ? fmt::format("seen from the side, with {} above, {} at its ends and death below",
                                              form_.ceiling ? "a ceiling" : "sky", form_.border ? "walls" : "death")
                                : fmt::format("with walls of {} m and {} border", format_number(form_.wall_height),
                                              form_.border ? "a closed" : "no");
  std::vector<std::string>& notes = scene.notes = {fmt::format("a grid of {} x {} cells of {} m, {}", area.columns,
                                                               area.rows, format_number(form_.cell_size), edges)};
  if (!walls.empty()) {
    notes.push_back("walls: " + list_of(walls));
  } else if (knows_walls_) {
    if (!form_.is_side_view()) notes.emplace_back("the map has no walls");
  } else {
    // Open floor passes every check, so a map whose walls were not understood must not.
    scene.doubts.push_back(
        {.message = fmt::format("no walls were recognised, so the whole map is open {}; name the layers, classes or "
                                "properties that are walls in grid.walls, or set grid.walls = [] if there are none",
                                form_.is_side_view() ? "air" : "floor"),
         .kind = DoubtKind::Ambiguous});
  }
  if (!others.empty()) notes.push_back("also read: " + list_of(others));
  notes.insert(notes.end(), notes_.begin(), notes_.end());
}

Scene GridPainter::raise() {
  join_doorways();
  if (form_.is_side_view()) shape_side_cells();
  for (const Ink& ink : inks_) {
    const std::string& meaning = ink.reading.meaning;
    if (!ink.cells.empty() && !ink.is_wall && meaning != doorway_meaning && meaning != carrier_meaning)
      add_markers(ink);
  }
  yield_loose_names(MarkerKind::Spawn, Looseness::Plain);
  yield_loose_names(MarkerKind::Goal, Looseness::Respelt);
  free_markers_from_scenery();
  Scene scene = extrude_grid(grid_, form_);
  scene.doubts = std::move(doubts_);
  add_import_notes(scene);
  add_guesses(scene);
  if (form_.is_side_view()) add_side_guesses(scene);
  return scene;
}

}  // namespace levelproof
