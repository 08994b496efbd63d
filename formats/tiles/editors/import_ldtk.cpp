// Imports a project or a single level from the LDtk map editor. Levels that touch in the world are joined.
#include <fmt/format.h>

#include "formats/references.h"
#include "formats/tiles/editors/grid_objects.h"
#include "formats/tiles/editors/ldtk_definitions.h"
#include "level/naming/naming.h"
#include "level/naming/side_words.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

constexpr std::size_t max_levels_listed = 8;
constexpr double default_grid_px = 16;

struct LdtkLevel {
  const MapJson* json;
  std::string name;
  std::string world;
  Box bounds;      // pixels, in its world
  bool is_placed;  // its world is a 2D layout, not a linear list
  double depth;
};

Vec3 pair_at(const MapJson& owner, const char* key) {
  const MapJson& pair = list_in(owner, key);
  if (pair.size() != 2) throw InputError(fmt::format("'{}' is not two numbers", key));
  for (const MapJson& value : pair) {
    if (!value.is_number()) throw InputError(fmt::format("'{}' has {}, which is no number", key, quoted_value(value)));
  }
  return {pair[0].get<double>(), 0, pair[1].get<double>()};
}

void add_levels(const MapJson& world, std::vector<LdtkLevel>& levels) {
  const std::string layout = text_in(world, "worldLayout");
  const bool is_placed = layout == "Free" || layout == "GridVania";
  const std::optional<double> unplaced = is_placed ? std::nullopt : std::optional(0.0);
  for (const MapJson& json : list_in(world, "levels")) {
    const std::string name = text_in(json, "identifier");
    with_error_context(fmt::format("level '{}'", name), [&] {
      const Vec3 corner{number_in(json, "worldX", unplaced), 0, number_in(json, "worldY", unplaced)};
      const Vec3 size{size_in(json, "pxWid"), 0, size_in(json, "pxHei")};
      levels.push_back({&json,
                        name,
                        text_in(world, "identifier"),
                        {corner, corner + size},
                        is_placed,
                        number_in(json, "worldDepth", 0)});
    });
  }
}

// Whether two levels share an edge. A corner is not enough.
bool touch(const LdtkLevel& a, const LdtkLevel& b) {
  return a.is_placed && a.depth == b.depth && a.bounds.overlaps(b.bounds) && a.world == b.world &&
         a.bounds.clipped_to(b.bounds).size() != Vec3{};
}

std::string names_of(const std::vector<const LdtkLevel*>& levels) {
  std::vector<std::string> names;
  for (const LdtkLevel* level : levels) {
    if (names.size() < max_levels_listed) names.push_back(level->name);
  }
  if (levels.size() > names.size()) names.push_back(fmt::format("and {} more", levels.size() - names.size()));
  return fmt::format("{}", fmt::join(names, ", "));
}

// Between the levels of a world is wall. But in a side view, each has sky above it and death below it, as one has
// alone.
void open_above_and_below(const std::vector<CellRect>& places, GridPainter& painter) {
  CellMask& walls = painter.walls();
  CellMask between(walls.area());
  between.fill(walls.area());
  for (const CellRect& place : places) between.fill(place, false);
  const int death = painter.ink_for({std::string(deadly_meaning), "the open bottom of a level"});
  for (const CellRect& place : places) {
    for (int column = place.column; column < place.end_column(); ++column) {
      if (between.has(column, place.end_row()) && !walls.has(column, place.end_row() - 1))
        painter.paint(death, column, place.end_row());
      // The row under another level stays as it is.
      const auto is_sky = [&](int row) {
        return between.has(column, row) && (row == walls.area().row || between.has(column, row - 1));
      };
      for (int row = place.row - 1; is_sky(row) && !walls.has(column, row + 1); --row) walls.set(column, row, false);
    }
  }
}

class LdtkReader {
 public:
  LdtkReader(const MapJson& project, const LevelSource& source)
      : project_(project), source_(source), rules_(source.rules.grid), definitions_(project, source) {
    if (project.contains("layerInstances")) {
      const Vec3 size{size_in(project, "pxWid"), 0, size_in(project, "pxHei")};
      levels_.push_back({&project, text_in(project, "identifier"), "", {{}, size}, false, 0});
    }
    add_levels(project, levels_);
    for (const MapJson& world : list_in(project, "worlds")) add_levels(world, levels_);
    if (levels_.empty()) throw InputError("the project has no levels");
    require_within(level_limit, static_cast<double>(levels_.size()));
  }

  Scene run() {
    const std::vector<const LdtkLevel*> chosen = choose_levels();
    cell_px_ = grid_size_of(*chosen.front());
    std::vector<CellRect> places;
    Box bounds;
    for (const LdtkLevel* level : chosen) {
      // One level alone has its own cells, as the editor shows them.
      const Vec3 at = chosen.size() == 1 ? Vec3{} : level->bounds.min / cell_px_;
      const Vec3 corner{std::round(at.x), 0, std::round(at.z)};
      places.push_back(cells_under({corner, corner + level->bounds.size() / cell_px_}));
      bounds.add(box_over(places.back()));
    }
    GridPainter painter(cells_under(bounds), source_);
    painter.set_pixels_of_cell({cell_px_, 0, cell_px_});
    painter.walls().fill(painter.walls().area());
    for (const CellRect& place : places) {
      require_within(tile_limit, tiles_ += static_cast<double>(place.columns) * place.rows);
      painter.walls().fill(place, false);
    }
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      painter.view_clues().add_map(definitions_.labels_of_level(*chosen[i]->json));
      const auto read_layer = [&](const MapJson& layer, auto read) {
        with_error_context(fmt::format("level '{}', layer '{}'", chosen[i]->name, text_in(layer, "__identifier")),
                           [&] { (this->*read)(layer, places[i], painter); });
      };
      // The top layer is listed first, and painted last.
      const MapJson& layers = layers_of(*chosen[i]);
      for (std::size_t index = layers.size(); index-- > 0;) read_layer(layers[index], &LdtkReader::paint_layer);
      for (const MapJson& layer : layers) read_layer(layer, &LdtkReader::add_entities);
    }
    if (rules_.is_side_view()) open_above_and_below(places, painter);
    paint_objects(objects_, painter);
    add_notes(chosen, painter);
    Scene scene = painter.raise();
    doubt_other_stages(chosen, scene);
    return scene;
  }

 private:
  // A pass of one level is no pass of a project whose other levels are played too.
  void doubt_other_stages(const std::vector<const LdtkLevel*>& chosen, Scene& scene) {
    if (!source_.rules.map.empty()) return;
    std::vector<const LdtkLevel*> stages = all_but(chosen);
    std::erase_if(stages, [&](const LdtkLevel* level) { return !has_spawn(*level); });
    if (stages.empty()) return;
    scene.doubts.push_back(
        {.message = fmt::format(R"(levels with spawns of their own were not checked: {}; check each with import.map, )"
                                R"(as in import.map = "{}")",
                                names_of(stages), chosen.front()->name),
         .kind = DoubtKind::Unsupported});
  }

  const MapJson& layers_of(const LdtkLevel& level) {
    const std::string name = text_in(*level.json, "externalRelPath");
    if (name.empty() || !member(*level.json, "layerInstances").is_null()) return list_in(*level.json, "layerInstances");
    if (!external_levels_.contains(name)) {
      const std::filesystem::path file = referenced_file(source_.file, name, source_.rules);
      external_levels_[name] = with_error_context(fmt::format("its level file '{}'", name), [&] {
        MapJson json = parse_map_json(decode_text(read_bytes(file)));
        if (!json.contains("layerInstances")) throw InputError("this is not a level of LDtk");
        return json;
      });
    }
    return list_in(external_levels_.at(name), "layerInstances");
  }

  bool has_spawn(const LdtkLevel& level) {
    for (const MapJson& layer : layers_of(level)) {
      for (const MapJson& entity : list_in(layer, "entityInstances")) {
        GridObject object = definitions_.labelled_entity(entity);
        object.is_among_enemies = names_enemies(text_in(layer, "__identifier"));
        const std::optional<Marker> marker = read_name(reading_of(object, rules_).meaning, {}).marker;
        if (marker && marker->kind == MarkerKind::Spawn && marker->body == player_body) return true;
      }
    }
    return false;
  }

  // The first level with a spawn, and all that join it. Levels that each have a spawn are played one by one.
  std::vector<const LdtkLevel*> choose_levels() {
    const std::string wanted = lower_case(source_.rules.map);
    std::vector<const LdtkLevel*> rest;
    for (const LdtkLevel& level : levels_) {
      if (!wanted.empty() && lower_case(level.name) == wanted) return {&level};
      if (wanted.empty() || lower_case(level.world) == wanted) rest.push_back(&level);
    }
    if (rest.empty()) {
      throw InputError(
          fmt::format("import.map is '{}', but its levels are {}", source_.rules.map, names_of(all_but({}))));
    }
    const auto spawns = [&](const LdtkLevel* level) { return has_spawn(*level); };
    const auto first = std::ranges::find_if(rest, spawns);
    std::vector chosen{first == rest.end() ? rest.front() : *first};
    std::erase(rest, chosen.front());
    for (std::size_t next = 0; next < chosen.size(); ++next) {
      const auto joins = [from = chosen[next]](const LdtkLevel* level) { return touch(*from, *level); };
      std::ranges::copy_if(rest, std::back_inserter(chosen), joins);
      std::erase_if(rest, joins);
    }
    if (std::ranges::all_of(chosen, spawns)) chosen.resize(1);
    return chosen;
  }

  [[nodiscard]] std::vector<const LdtkLevel*> all_but(const std::vector<const LdtkLevel*>& chosen) const {
    std::vector<const LdtkLevel*> others;
    for (const LdtkLevel& level : levels_) {
      if (std::ranges::find(chosen, &level) == chosen.end()) others.push_back(&level);
    }
    return others;
  }

  [[nodiscard]] Reading layer_reading(const MapJson& layer) const {
    const std::string name = text_in(layer, "__identifier");
    Reading reading = stated_reading({.name = name}, rules_);
    if (reading.meaning.empty()) reading = conventional_layer_reading({.name = name}, rules_);
    if (reading.meaning.empty()) return layer_reading_by_looks(name, rules_);
    return {.meaning = reading.meaning,
            .rule = fmt::format("layer '{}'", name),
            .is_collision = reading.is_collision,
            .label = name,
            .may_kill = reading.may_kill};
  }

  // The cell size of the wall layer, else of the first IntGrid, else the project's default.
  double grid_size_of(const LdtkLevel& level) {
    std::optional<double> size;
    for (const MapJson& layer : layers_of(level)) {
      if (text_in(layer, "__type") != "IntGrid") continue;
      if (const Reading reading = layer_reading(layer); reading.meaning == wall_meaning && !reading.is_guess)
        return size_in(layer, "__gridSize");
      if (!size) size = size_in(layer, "__gridSize");
    }
    return size ? *size : project_.contains("defaultGridSize") ? size_in(project_, "defaultGridSize") : default_grid_px;
  }

  [[nodiscard]] Reading value_reading(const MapJson& layer, const MapJson& value, ViewClues& clues) const {
    const MapJson& definition = definitions_.layer(member(layer, "layerDefUid"));
    const MapJson& entry = item_with(list_in(definition, "intGridValues"), "value", value);
    const std::string layer_name = text_in(layer, "__identifier");
    const std::string name = text_in(entry, "identifier");
    const std::string group =
        text_in(item_with(list_in(definition, "intGridValuesGroups"), "uid", member(entry, "groupUid")), "identifier");
    const std::string rule =
        fmt::format("value {}{} of layer '{}'", value.dump(), name.empty() ? "" : " '" + name + "'", layer_name);
    clues.add_name(name, "the value");
    const Labels labels{name, group, {{fmt::format("{}{}", normalized_name(layer_name), value.dump()), "true"}}};

    std::string meaning = stated_reading(labels, rules_).meaning;
    if (meaning.empty()) meaning = stated_reading({.name = layer_name}, rules_).meaning;
    if (!meaning.empty()) return {meaning, rule};
    meaning = conventional_reading({name, group}, rules_).meaning;
    if (Reading marker = tile_reading({name}, {}, false, rules_);
        meaning.empty() && !marker.marker_name.empty() && marker.meaning != doorway_meaning) {
      marker.rule = rule;
      return marker;
    }
    const Reading of_layer = layer_reading(layer);
    const bool is_in_walls = of_layer.meaning == wall_meaning && !of_layer.is_guess;
    // From the side, `dirt` and `floor` are solid.
    if (meaning.empty() && rules_.is_side_view()) meaning = side_ground_called(without_numbers(words_in_name(name)));
    // Some games give every value of their collision layer a body, and some only those that need one.
    if (meaning.empty() && names_open_ground(name) && (is_in_walls || of_layer.meaning != deadly_meaning))
      return is_in_walls ? guessed_wall(name, rule) : Reading{std::string(floor_meaning), rule};
    if (meaning.empty() || (meaning == harmful_meaning && is_in_walls))
      meaning = meaning_described(lower_case(name), rules_);
    // A new project's layer and value have no names of their own, and the value is nearly always the wall.
    if (meaning.empty() && name.empty() && value == 1 && normalized_name(layer_name) == "intgrid")
      meaning = wall_meaning;
    Reading reading{.meaning = meaning, .label = name};
    if (reading.meaning.empty() && !of_layer.is_guess) reading = of_layer;
    if (reading.meaning.empty()) reading = reading_by_looks(name, rules_);
    if (reading.meaning.empty()) reading = of_layer;
    reading.rule = rule;
    if (rules_.walls && reading.meaning == wall_meaning) reading.meaning.clear();
    return reading;
  }

  void paint_values(const MapJson& layer, const Vec3& corner, double step, GridPainter& painter) {
    const int columns = count_in(layer, "__cWid");
    const auto count = static_cast<std::size_t>(columns) * count_in(layer, "__cHei");
    std::map<std::int64_t, int> inks;
    const auto paint = [&](std::size_t at, double number) {
      if (number == 0) return;
      if (at >= count || !(std::abs(number) <= max_cell_coordinate))
        throw InputError("a cell or its value is out of range");
      const auto value = static_cast<std::int64_t>(number);
      if (!inks.contains(value)) inks[value] = painter.ink_for(value_reading(layer, value, painter.view_clues()));
      const Box cell = box_over({static_cast<int>(at % columns), static_cast<int>(at / columns), 1, 1});
      painter.paint(inks.at(value), {corner + cell.min * step, corner + cell.max * step});
    };
    if (!layer.contains("intGridCsv")) {
      // Before LDtk 0.8, only the cells that are set were listed, and values began at 0.
      for (const MapJson& cell : list_in(layer, "intGrid"))
        paint(static_cast<std::size_t>(std::clamp(number_in(cell, "coordId"), 0.0, cell_limit.most)),
              number_in(cell, "v") + 1);
      return;
    }
    const MapJson& values = list_in(layer, "intGridCsv");
    if (values.size() != count)
      throw InputError(fmt::format("it has {} values, and its size gives {}", values.size(), count));
    for (std::size_t at = 0; at < count; ++at) {
      if (!values[at].is_number()) {
        throw InputError(fmt::format("it has {} in cell {},{}, which is no number", quoted_value(values[at]),
                                     at % columns, at / columns));
      }
      paint(at, values[at].get<double>());
    }
  }

  void cover_with(const MapJson& layer, const Vec3& corner, double step, GridPainter& painter) const {
    const Cover cover = cover_called(text_in(layer, "__identifier"));
    if (cover == Cover::Nothing) return;
    std::vector<Vec3> middles;
    for (const MapJson& tile : list_in(layer, "gridTiles"))
      middles.push_back(corner + pair_at(tile, "px") / cell_px_ + Vec3{step, 0, step} / 2);
    const MapJson& values = list_in(layer, "intGridCsv");
    const int columns = values.empty() ? 1 : std::max(1, count_in(layer, "__cWid"));
    for (int at = 0; at < std::ssize(values); ++at) {
      if (values[at] != 0) middles.push_back(corner + box_over({at % columns, at / columns, 1, 1}).centre() * step);
    }
    painter.cover(middles, cover);
  }

  // A tile takes its meaning from its tags and custom data, or else from its layer. Tiles that rules place mostly
  // decorate what is already there, so their layer's name says nothing of them.
  void paint_tiles(const MapJson& layer, const char* list, const Vec3& corner, double step, GridPainter& painter) {
    const std::map<std::string, Labels>& labels = definitions_.labels_of_tiles(member(layer, "__tilesetDefUid"));
    const Reading of_layer = std::string_view(list) == "gridTiles" ? layer_reading(layer) : Reading();
    std::map<double, int> inks;
    for (const MapJson& tile : list_in(layer, list)) {
      const auto [ink, is_new] =
          inks.try_emplace(number_in(tile, "t", labels.empty() ? std::optional(0.0) : std::nullopt));
      if (is_new) {
        const auto found = labels.find(text_in(tile, "t"));
        const Labels own = found == labels.end() ? Labels() : found->second;
        painter.view_clues().add(own, "a tile");
        const Reading reading = tile_reading(own, of_layer, false, rules_);
        if (reading.meaning == wall_meaning && reading.is_collision) painter.trust_collisions();
        ink->second = painter.ink_for(reading);
      }
      const Vec3 at = corner + pair_at(tile, "px") / cell_px_;
      painter.paint(ink->second, {at, at + Vec3{step, 0, step}});
    }
  }

  void add_entity(const MapJson& entity, const Vec3& corner, double grid_px, const Reading& of_layer) {
    require_within(instance_limit, static_cast<double>(objects_.size()));
    GridObject& object = objects_.emplace_back(definitions_.labelled_entity(entity));
    const Vec3 size = Vec3{number_in(entity, "width", grid_px), 0, number_in(entity, "height", grid_px)} / cell_px_;
    const Vec3 pivot = entity.contains("__pivot") ? pair_at(entity, "__pivot") : Vec3{};
    const Vec3 first = corner + pair_at(entity, "px") / cell_px_ - Vec3{pivot.x * size.x, 0, pivot.z * size.z};
    if (!is_finite(first + size)) throw InputError("an entity's place is not a finite number");
    Box box{first, first};
    box.add(first + size);
    static_cast<void>(cells_under(box));  // it refuses what lies too far out
    object.of_layer = of_layer;
    object.position = box.centre();
    object.outlines = {footprint_corners(box)};
    object.corner = corner;
    // A point is a cell of the entity's layer, and the entity's own is the one that holds its pivot.
    const Vec3 at = pair_at(entity, "px") / grid_px - pivot;
    const Vec3 own = entity.contains("__grid") && !object.points.empty() ? pair_at(entity, "__grid")
                                                                         : Vec3{std::round(at.x), 0, std::round(at.z)};
    for (auto& entry : object.points) {
      for (Vec3& point : entry.second) point = (point - own) * (grid_px / cell_px_);
    }
  }

  [[nodiscard]] Vec3 corner_of(const MapJson& layer, const CellRect& place) const {
    const Vec3 offset{number_in(layer, "__pxTotalOffsetX", 0), 0, number_in(layer, "__pxTotalOffsetY", 0)};
    return box_over(place).min + offset / cell_px_;
  }

  void paint_layer(const MapJson& layer, const CellRect& place, GridPainter& painter) {
    const Reading reading = layer_reading(layer);
    if (reading.meaning == ignore_meaning) return;
    const Vec3 corner = corner_of(layer, place);
    const double grid_px = size_in(layer, "__gridSize");
    const std::string type = text_in(layer, "__type");
    if (type == "IntGrid" && reading.meaning == wall_meaning && !reading.is_guess) painter.trust_walls();
    if (reading.meaning == wall_meaning && reading.is_collision) painter.trust_collisions();
    if (reading.meaning.empty() || reading.meaning == floor_meaning)
      cover_with(layer, corner, grid_px / cell_px_, painter);
    if (type == "IntGrid") paint_values(layer, corner, grid_px / cell_px_, painter);
    for (const char* list : {"gridTiles", "autoLayerTiles"})
      paint_tiles(layer, list, corner, grid_px / cell_px_, painter);
  }

  void add_entities(const MapJson& layer, const CellRect& place, GridPainter& painter) {
    const Reading reading = layer_reading(layer);
    if (reading.meaning == ignore_meaning) return;
    const std::string name = text_in(layer, "__identifier");
    for (const MapJson& entity : list_in(layer, "entityInstances")) {
      with_error_context(fmt::format("entity '{}'", text_in(entity, "__identifier")), [&] {
        add_entity(entity, corner_of(layer, place), size_in(layer, "__gridSize"), reading);
        objects_.back().is_among_enemies = names_enemies(name);
      });
    }
    painter.view_clues().add_name(name, "the layer");
    if (number_in(definitions_.layer(member(layer, "layerDefUid")), "parallaxFactorX", 0) != 0)
      painter.view_clues().words.try_emplace("parallax", "a layer with a parallax factor");
  }

  void add_notes(const std::vector<const LdtkLevel*>& chosen, GridPainter& painter) const {
    if (chosen.size() > 1)
      painter.add_note(fmt::format("levels that are joined, in the cells of their world: {}", names_of(chosen)));
    if (chosen.size() < levels_.size()) {
      painter.add_note(
          fmt::format("{}left out: {}; import.map chooses a level",
                      chosen.size() == 1 ? fmt::format("only the level {} is read; ", chosen[0]->name) : "",
                      names_of(all_but(chosen))));
    }
  }

  const MapJson& project_;
  const LevelSource& source_;
  const GridRules& rules_;
  LdtkDefinitions definitions_;
  std::vector<LdtkLevel> levels_;
  std::map<std::string, MapJson> external_levels_;
  std::vector<GridObject> objects_;
  double cell_px_ = default_grid_px;
  double tiles_ = 0;
};

}  // namespace

Scene ldtk_scene(const MapJson& project, const LevelSource& source) { return LdtkReader(project, source).run(); }

Scene import_ldtk(const LevelSource& source) { return ldtk_scene(parse_map_json(decode_text(source.bytes)), source); }

}  // namespace levelproof
