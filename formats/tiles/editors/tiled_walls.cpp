// Finds the walls and markers of a Tiled map, converts them from pixels to cells, and builds the scene.
#include <fmt/core.h>

#include <functional>
#include <unordered_map>

#include "formats/tiles/editors/grid_objects.h"
#include "formats/tiles/editors/tiled_map.h"
#include "level/profile/grid_limits.h"
#include "level/profile/import_rules.h"

namespace levelproof {
namespace {

using PointMap = std::function<Vec3(const Vec3&)>;

// Points are snapped, because the rounding error of a quarter turn would keep a wall from merging with its cells.
constexpr double snaps_per_cell = 1 << 20;
constexpr Vec3 image_middle{0.5, 0, 0.5};

Vec3 times(const Vec3& a, const Vec3& b) { return {a.x * b.x, 0, a.z * b.z}; }
Vec3 divided(const Vec3& a, const Vec3& b) { return {a.x / b.x, 0, a.z / b.z}; }

Vec3 snapped(const Vec3& point) {
  return Vec3{std::round(point.x * snaps_per_cell), 0, std::round(point.z * snaps_per_cell)} / snaps_per_cell;
}

Vec3 rotated(const Vec3& point, double clockwise_deg) {
  const double cosine = std::cos(radians(clockwise_deg));
  const double sine = std::sin(radians(clockwise_deg));
  return {point.x * cosine - point.z * sine, 0, point.x * sine + point.z * cosine};
}

// Applies the flip flags to a point of a tile's image, given as fractions of its size.
Vec3 flipped(Vec3 share, std::uint32_t flips) {
  if ((flips & flipped_diagonally) != 0) std::swap(share.x, share.z);
  if ((flips & flipped_sideways) != 0) share.x = 1 - share.x;
  if ((flips & flipped_upside_down) != 0) share.z = 1 - share.z;
  return share;
}

// Where a point of a collision shape lies in its tile's image. In an isometric tileset, it is measured from the top of
// a diamond at the image's bottom left, along its sides, and each side is as long as the diamond is high.
Vec3 point_in_image(const TiledObject& shape, const Vec3& point, const TiledTileset& tileset, const Vec3& size) {
  if (!tileset.isometric_grid) return shape.position + rotated(point, shape.rotation);
  const Vec3& grid = *tileset.isometric_grid;
  const auto projected = [&](const Vec3& at) { return Vec3{(at.x - at.z) * grid.x / grid.z, 0, at.x + at.z} / 2; };
  return Vec3{grid.x / 2, 0, size.z - grid.z} + projected(shape.position) + rotated(projected(point), shape.rotation);
}

// By how much an image is stretched along each axis, when it is drawn in a box.
Vec3 stretch_of(const TiledTileset& tileset, const Vec3& size, const Vec3& box) {
  const Vec3 stretch = divided(box, size);
  return tileset.keeps_aspect ? Vec3{1, 0, 1} * std::min(stretch.x, stretch.z) : stretch;
}

bool has_shape(const GridObject& object) { return !object.outlines.empty() || !object.lines.empty(); }

double corners_of(const GridObject& object) {
  double corners = 0;
  for (const auto* list : {&object.outlines, &object.lines}) {
    for (const std::vector<Vec3>& points : *list) corners += static_cast<double>(points.size());
  }
  return corners;
}

bool is_whole_cell(const GridObject& shapes) {
  return shapes.lines.empty() && shapes.outlines.size() == 1 &&
         std::ranges::is_permutation(shapes.outlines[0], footprint_corners({{}, {1, 0, 1}}));
}

GridObject moved_by(GridObject object, const Vec3& shift) {
  for (auto* list : {&object.outlines, &object.lines}) {
    for (std::vector<Vec3>& points : *list) {
      for (Vec3& point : points) point += shift;
    }
  }
  return object;
}

void add_shape(const TiledObject& shape, const PointMap& place, GridObject& object) {
  std::vector<Vec3> points;
  points.reserve(shape.points.size());
  for (const Vec3& point : shape.points) points.push_back(snapped(place(point)));
  (shape.shape == TiledShape::Line ? object.lines : object.outlines).push_back(std::move(points));
}

template <typename Visit>
void for_each_tile(const TiledLayer& layer, const Visit& visit) {
  for (const TiledChunk& chunk : layer.chunks) {
    auto tile = chunk.tiles.begin();
    for (int row = chunk.cells.row; row < chunk.cells.end_row(); ++row) {
      for (int column = chunk.cells.column; column < chunk.cells.end_column(); ++column, ++tile) {
        if ((*tile & tile_number_bits) != 0) visit(*tile, column, row);
      }
    }
  }
}

class TiledBuilder {
 public:
  TiledBuilder(const TiledMap& map, const LevelSource& source)
      : map_(map), source_(source), rules_(source.rules.grid) {}

  Scene run() {
    std::vector<GridObject> objects;
    for (const TiledLayer& layer : map_.layers) {
      const Reading reading = layer_reading(layer);
      for (const TiledObject& object : layer.objects) add_object(object, layer, reading, objects);
    }
    GridPainter painter(map_.cells ? *map_.cells : painted_cells(objects), source_);
    painter.set_pixels_of_cell({map_.is_isometric ? map_.tile_size.z : map_.tile_size.x, 0, map_.tile_size.z});
    for (const TiledLayer& layer : map_.layers) paint_tiles(layer, painter);
    paint_objects(objects, painter);
    for (const std::string& note : map_.notes) painter.add_note(note);
    painter.settle_guesses_by(
        "no project of Tiled was found that defines them, so name it in grid.classes_file, or "
        R"(set them to "wall" or "floor" in [grid.legend])");
    ViewClues& clues = painter.view_clues();
    clues.is_from_above = map_.is_isometric;
    clues.add_map(map_.labels);
    if (map_.has_parallax) clues.words.try_emplace("parallax", "a layer with a parallax factor");
    for (const TiledLayer& layer : map_.layers) {
      for (const Labels& labels : layer.labels) clues.add(labels, "the layer");
    }
    return painter.raise();
  }

 private:
  // The collision shapes of a tile: those that are marked as deadly, and those that mean what the tile does.
  struct TileShapes {
    GridObject plain;
    GridObject deadly;
    bool is_one_way = false;  // one of the plain ones says so
  };

  // The meaning and collision shapes of one tile number in one layer, shared by all cells that use it.
  struct Stamp {
    Reading reading;
    int ink;
    TileShapes shapes;                  // from the corner of its cell; no plain ones if it is the whole cell
    std::optional<int> collider_ink{};  // of a marker that has collision shapes
  };

  // An isometric map is rotated so that its cells are square.
  [[nodiscard]] Vec3 screen_to_cells(const Vec3& pixels) const {
    const Vec3 tiles = divided(pixels, map_.tile_size);
    return map_.is_isometric ? Vec3{tiles.z + tiles.x, 0, tiles.z - tiles.x} : tiles;
  }
  [[nodiscard]] Vec3 cells_to_screen(const Vec3& cells) const {
    return times(map_.is_isometric ? Vec3{cells.x - cells.z, 0, cells.x + cells.z} / 2 : cells, map_.tile_size);
  }
  // On an isometric map, object coordinates run along the cell axes, and one cell is a tile's height in pixels.
  [[nodiscard]] Vec3 object_to_cells(const Vec3& pixels) const {
    return map_.is_isometric ? pixels / map_.tile_size.z : divided(pixels, map_.tile_size);
  }

  [[nodiscard]] Reading layer_reading(const TiledLayer& layer) const {
    Reading reading = layer_meaning(layer);
    for (const Labels& labels : layer.labels) reading = with_extras(std::move(reading), labels.properties);
    return reading;
  }

  [[nodiscard]] Reading layer_meaning(const TiledLayer& layer) const {
    for (const auto read : {stated_reading, conventional_layer_reading}) {
      for (const Labels& labels : layer.labels) {
        Reading reading = read(labels, rules_);
        if (reading.meaning.empty()) continue;
        const std::string listed = reading.setting.empty() ? "" : " in " + reading.setting;
        const std::string why = reading.is_by_name ? listed : " by " + reading.rule;
        return {.meaning = reading.meaning,
                .rule = fmt::format("layer '{}'{}", labels.name, why),
                .is_collision = reading.is_collision,
                .label = labels.name,
                .may_kill = reading.may_kill};
      }
    }
    const std::size_t tiles = layer.chunks.empty() ? 0 : tile_count_of(layer);
    Reading marker = layer_marker_reading(layer.labels.front(), tiles);
    // A layer that fills the map, as the sea round an island does, is its backdrop.
    const bool is_backdrop = map_.cells && tiles == static_cast<std::size_t>(map_.cells->columns) * map_.cells->rows;
    return !marker.meaning.empty() || is_backdrop ? marker : layer_reading_by_looks(layer.labels.front().name, rules_);
  }

  [[nodiscard]] static std::size_t tile_count_of(const TiledLayer& layer) {
    std::size_t count = 0;
    for_each_tile(layer, [&](std::uint32_t, int, int) { ++count; });
    return count;
  }

  [[nodiscard]] Vec3 size_of(const TiledTile& tile) const {
    return tile.size.x > 0 && tile.size.z > 0 ? tile.size : map_.tile_size;
  }

  // `place` maps fractions of the tile's image to cells.
  TileShapes collision_shapes_of(const TiledTileset& tileset, const TiledTile& tile, std::uint32_t flips,
                                 const PointMap& place) {
    TileShapes shapes;
    for (const TiledObject& shape : tile.collision_shapes) {
      const std::string meaning = ground_reading(shape.labels, rules_).meaning;
      const bool is_deadly = is_deadly_meaning(meaning);
      if (!is_deadly && !is_solid_meaning(meaning) && (!meaning.empty() || is_sensor(shape.labels))) continue;
      shapes.is_one_way = shapes.is_one_way || meaning == one_way_meaning;
      require_within(triangle_limit, shape_corners_ += static_cast<double>(shape.points.size()));
      const auto in_cells = [&](const Vec3& point) {
        return place(flipped(divided(point_in_image(shape, point, tileset, size_of(tile)), size_of(tile)), flips));
      };
      add_shape(shape, in_cells, is_deadly ? shapes.deadly : shapes.plain);
    }
    // This throws if a shape lies too far from the origin.
    static_cast<void>(cells_under(bounds_of(shapes.plain, bounds_of(shapes.deadly, {}))));
    return shapes;
  }

  [[nodiscard]] static Reading deadly_shape_reading() {
    return {std::string(deadly_meaning), "tiles' deadly collision shapes"};
  }

  [[nodiscard]] static Labels labels_with(const TileShapes& shapes, Labels labels) {
    if (shapes.is_one_way) labels.add_tag(std::string(one_way_meaning));
    return labels;
  }

  void add_object(const TiledObject& placed, const TiledLayer& layer, const Reading& of_layer,
                  std::vector<GridObject>& objects) {
    GridObject object{.labels = placed.labels, .of_layer = of_layer, .id = placed.id, .refers_to = placed.refers_to};
    object.is_among_enemies = std::ranges::any_of(layer.labels, names_enemies, &Labels::name);
    const Vec3 origin = object_to_cells(placed.position) + screen_to_cells(layer.offset);
    const auto from_screen = [&](const Vec3& pixels) {
      return origin + screen_to_cells(rotated(pixels, placed.rotation));
    };
    object.position = origin;
    if (placed.shape == TiledShape::Tile) {
      const TiledTile& tile = placed.tileset->tile(placed.tile);
      const Vec3 size = placed.size == Vec3{} ? size_of(tile) : placed.size;
      const Vec3 anchor = placed.tileset->anchor.value_or(Vec3{map_.is_isometric ? 0.5 : 0, 0, 1});
      const Vec3 stretch = stretch_of(*placed.tileset, size_of(tile), size);
      const Vec3 middle = times(image_middle - anchor, size) + times(placed.tileset->offset, stretch);
      const auto place = [&](const Vec3& share) {
        return from_screen(middle + times(share - image_middle, times(size_of(tile), stretch)));
      };
      TileShapes shapes = collision_shapes_of(*placed.tileset, tile, placed.flips, place);
      object.labels = labels_with(shapes, object.labels);
      object.has_collision_shapes = has_shape(shapes.plain);
      object.outlines = std::move(shapes.plain.outlines);
      object.lines = std::move(shapes.plain.lines);
      if (has_shape(shapes.deadly) && of_layer.meaning != ignore_meaning) {
        shapes.deadly.of_layer = deadly_shape_reading();
        shapes.deadly.position = bounds_of(shapes.deadly, {}).centre();
        objects.push_back(std::move(shapes.deadly));
      }
      // An isometric image stands up from the cell at its foot.
      object.position = map_.is_isometric ? place({0.5, 0, 1}) - Vec3{0.5, 0, 0.5} : place({0.5, 0, 0.5});
      const auto on_ground = [&](const Vec3& share) { return object.position + share - Vec3{0.5, 0, 0.5}; };
      if (!object.has_collision_shapes) {
        add_shape({.shape = TiledShape::Outline, .points = footprint_corners({{}, {1, 0, 1}})},
                  map_.is_isometric ? PointMap(on_ground) : PointMap(place), object);
      }
    } else if (placed.shape != TiledShape::Point && !placed.points.empty()) {
      const auto place = [&](const Vec3& point) { return from_screen(cells_to_screen(object_to_cells(point))); };
      add_shape(placed, place, object);
      object.position = bounds_of(object, {}).centre();
    }
    // This throws if the object lies too far from the origin.
    static_cast<void>(cells_under(bounds_of(object, {object.position, object.position})));
    objects.push_back(std::move(object));
  }

  [[nodiscard]] static Box bounds_of(const GridObject& object, Box bounds) {
    for (const auto* shapes : {&object.outlines, &object.lines}) {
      for (const std::vector<Vec3>& points : *shapes) {
        for (const Vec3& point : points) {
          if (!is_finite(point)) throw InputError("a shape has a corner that is not a finite number");
          bounds.add(point);
        }
      }
    }
    return bounds;
  }

  // An infinite map ends where its tiles, walls and markers do.
  [[nodiscard]] CellRect painted_cells(const std::vector<GridObject>& objects) const {
    Box bounds;
    for (const TiledLayer& layer : map_.layers) {
      const Vec3 shift = screen_to_cells(layer.offset);
      for_each_tile(layer, [&](std::uint32_t, int column, int row) {
        const Box cell = box_over({column, row, 1, 1});
        bounds.add({cell.min + shift, cell.max + shift});
      });
    }
    for (const GridObject& object : objects) {
      const std::string meaning = reading_of(object, rules_).meaning;
      if (meaning.empty() || meaning == ignore_meaning) continue;
      bounds = bounds_of(object, bounds);
      if (meaning != wall_meaning) bounds.add(Box{object.position, object.position}.grown({0.5, 0, 0.5}));
    }
    return cells_under(bounds);
  }

  [[nodiscard]] Stamp stamp_of(std::uint32_t number, const Reading& of_layer, GridPainter& painter) {
    const auto found = find_tile(map_.tilesets, number);
    const TiledTileset& tileset = *found.first;
    const TiledTile& tile = tileset.tile(found.second);
    painter.view_clues().add(tile.labels, "a tile");
    Vec3 box = tileset.fits_grid ? map_.tile_size : size_of(tile);
    const Vec3 stretch = stretch_of(tileset, size_of(tile), box);
    Vec3 size = times(size_of(tile), stretch);
    if ((number & flipped_diagonally) != 0) {
      std::swap(box.x, box.z);
      std::swap(size.x, size.z);
    }
    // An image stands on the bottom left corner of its cell.
    const Vec3 foot{map_.is_isometric ? -map_.tile_size.x / 2 : 0, 0, map_.tile_size.z};
    const Vec3 middle = foot + Vec3{box.x, 0, -box.z} / 2 + times(tileset.offset, stretch);
    const auto place = [&](const Vec3& share) { return screen_to_cells(middle + times(share - image_middle, size)); };
    TileShapes shapes = collision_shapes_of(tileset, tile, number, place);
    const Reading reading = tile_reading(labels_with(shapes, tile.labels), of_layer, has_shape(shapes.plain), rules_);
    if (reading.meaning == wall_meaning && (reading.is_collision || has_shape(shapes.plain)))
      painter.trust_collisions();
    if (const Reading wall = collider_reading(tile.labels, reading.meaning, has_shape(shapes.plain), rules_);
        !wall.meaning.empty() && !shapes.plain.outlines.empty())
      return {reading, painter.ink_for(reading), std::move(shapes), painter.ink_for(wall)};
    if (is_whole_cell(shapes.plain) || (!is_solid_meaning(reading.meaning) && !is_deadly_meaning(reading.meaning)))
      shapes.plain = {};
    if (reading.meaning == ignore_meaning) shapes.deadly = {};
    return {reading, painter.ink_for(reading), std::move(shapes)};
  }

  static void paint_stamp(const Stamp& stamp, const Vec3& corner, GridPainter& painter) {
    const GridObject& plain = stamp.shapes.plain;
    const GridObject& deadly = stamp.shapes.deadly;
    if (has_shape(deadly)) paint_hazard(moved_by(deadly, corner), painter.ink_for(deadly_shape_reading()), painter);
    if (stamp.collider_ink) {
      const GridObject collider = moved_by(plain, corner);
      paint_wall(collider, *stamp.collider_ink, painter);
      painter.add_tile_entity(stamp.ink, {.node = {.name = stamp.reading.meaning, .origin = corner + image_middle},
                                          .outlines = collider.outlines,
                                          .is_in_wall = true});
    } else if (!has_shape(plain)) {
      if (!has_shape(deadly) || !is_deadly_meaning(stamp.reading.meaning))
        painter.paint(stamp.ink, {corner, corner + Vec3{1, 0, 1}});
    } else if (is_deadly_meaning(stamp.reading.meaning)) {
      paint_hazard(moved_by(plain, corner), stamp.ink, painter);
    } else {
      paint_wall(moved_by(plain, corner), stamp.ink, painter);
    }
  }

  static void cover_with(const TiledLayer& layer, const Vec3& shift, GridPainter& painter) {
    const Cover cover = cover_called(layer.labels.front().name);
    if (cover == Cover::Nothing) return;
    std::vector<Vec3> middles;
    for_each_tile(layer, [&](std::uint32_t, int column, int row) {
      middles.push_back(box_over({column, row, 1, 1}).centre() + shift);
    });
    painter.cover(middles, cover);
  }

  void paint_tiles(const TiledLayer& layer, GridPainter& painter) {
    const Reading reading = layer_reading(layer);
    if (reading.meaning == ignore_meaning) return;
    if (reading.meaning == wall_meaning && !reading.is_guess) painter.trust_walls();
    if (reading.meaning == wall_meaning && reading.is_collision) painter.trust_collisions();
    std::unordered_map<std::uint32_t, Stamp> stamps;
    for_each_tile(layer, [&](std::uint32_t number, int, int) {
      auto stamp = stamps.find(number);
      if (stamp == stamps.end()) {
        require_within(instance_limit, ++stamp_count_);
        stamp = stamps.emplace(number, stamp_of(number, reading, painter)).first;
      }
      stamped_corners_ += corners_of(stamp->second.shapes.plain) + corners_of(stamp->second.shapes.deadly);
    });
    require_within(triangle_limit, 3 * stamped_corners_);

    const Vec3 shift = snapped(screen_to_cells(layer.offset));
    if (reading.meaning.empty() || reading.meaning == floor_meaning) cover_with(layer, shift, painter);
    for_each_tile(layer, [&](std::uint32_t number, int column, int row) {
      paint_stamp(stamps.at(number), box_over({column, row, 1, 1}).min + shift, painter);
    });
  }

  const TiledMap& map_;
  const LevelSource& source_;
  const GridRules& rules_;
  double shape_corners_ = 0;
  double stamped_corners_ = 0;
  double stamp_count_ = 0;
};

}  // namespace

Scene build_tiled_scene(const TiledMap& map, const LevelSource& source) { return TiledBuilder(map, source).run(); }

}  // namespace levelproof
