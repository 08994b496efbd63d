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

// A tile that is painted as a door is an open doorway. Only an object can have the properties of a locked door.
Reading marker_tile_reading(const Labels& labels) {
  std::vector<std::pair<std::string, const char*>> tags{{labels.kind, "class"}};
  for (const auto& entry : labels.properties) {
    if (labels.flag(entry.first) == true) tags.emplace_back(entry.first, "property");
  }
  for (const auto& [tag, sort] : tags) {
    const std::string meaning = normalized_name(tag) == "door" ? std::string(doorway_meaning) : marker_called(tag);
    if (!meaning.empty()) return {meaning, fmt::format("{} '{}'", sort, tag)};
  }
  return {};
}

class TiledBuilder {
 public:
  TiledBuilder(const TiledMap& map, const LevelSource& source)
      : map_(map), source_(source), rules_(source.rules.grid) {}

  Scene run() {
    std::vector<GridObject> objects;
    for (const TiledLayer& layer : map_.layers) {
      const Reading reading = layer_reading(layer);
      for (const TiledObject& object : layer.objects) objects.push_back(object_of(object, layer, reading));
    }
    GridPainter painter(map_.cells ? *map_.cells : painted_cells(objects), source_);
    for (const TiledLayer& layer : map_.layers) paint_tiles(layer, painter);
    paint_objects(objects, painter);
    return painter.raise();
  }

 private:
  // The meaning and collision shapes of one tile number in one layer, shared by all cells that use it.
  struct Stamp {
    int ink;
    GridObject shapes;  // from the corner of its cell; none if it is the whole cell
    double corners = 0;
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
    for (const auto read : {stated_reading, conventional_reading}) {
      for (const Labels& labels : layer.labels) {
        const Reading reading = read(labels, rules_);
        if (reading.meaning.empty()) continue;
        const std::string listed = reading.setting.empty() ? "" : " in " + reading.setting;
        const std::string why = reading.is_by_name ? listed : " by " + reading.rule;
        return {reading.meaning, fmt::format("layer '{}'{}", labels.name, why)};
      }
    }
    return {};
  }

  [[nodiscard]] Vec3 size_of(const TiledTile& tile) const {
    return tile.size.x > 0 && tile.size.z > 0 ? tile.size : map_.tile_size;
  }

  // `place` maps fractions of the tile's image to cells.
  void add_collision_shapes(const TiledTile& tile, std::uint32_t flips, const PointMap& place, GridObject& object) {
    for (const TiledObject& shape : tile.collision_shapes) {
      const std::string meaning = ground_reading(shape.labels, rules_).meaning;
      if (!meaning.empty() && meaning != wall_meaning) continue;
      require_within(triangle_limit, shape_corners_ += static_cast<double>(shape.points.size()));
      const auto in_cells = [&](const Vec3& point) {
        return place(flipped(divided(shape.position + rotated(point, shape.rotation), size_of(tile)), flips));
      };
      add_shape(shape, in_cells, object);
      object.has_collision_shapes = true;
    }
  }

  [[nodiscard]] GridObject object_of(const TiledObject& placed, const TiledLayer& layer, const Reading& of_layer) {
    GridObject object{.labels = placed.labels, .of_layer = of_layer, .id = placed.id, .refers_to = placed.refers_to};
    const Vec3 origin = object_to_cells(placed.position) + screen_to_cells(layer.offset);
    const auto from_screen = [&](const Vec3& pixels) {
      return origin + screen_to_cells(rotated(pixels, placed.rotation));
    };
    object.position = origin;
    if (placed.shape == TiledShape::Tile) {
      const TiledTile& tile = placed.tileset->tile(placed.tile);
      const Vec3 size = placed.size == Vec3{} ? size_of(tile) : placed.size;
      const Vec3 anchor = placed.tileset->anchor.value_or(Vec3{map_.is_isometric ? 0.5 : 0, 0, 1});
      const Vec3 offset = divided(placed.tileset->offset, size_of(tile));
      const auto place = [&](const Vec3& share) { return from_screen(times(share - anchor + offset, size)); };
      add_collision_shapes(tile, placed.flips, place, object);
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
    return object;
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

  [[nodiscard]] Reading tile_reading(const TiledTile& tile, const Reading& of_layer, bool has_shapes) const {
    Reading own = ground_reading(tile.labels, rules_);
    // A layer can say that nothing in it collides.
    if (of_layer.meaning == floor_meaning && own.meaning == wall_meaning) own = {};
    if (own.meaning.empty() || (own.meaning == floor_meaning && stated_reading(tile.labels, rules_).meaning.empty())) {
      if (Reading marker = marker_tile_reading(tile.labels); !marker.meaning.empty()) own = std::move(marker);
    }
    if (!own.meaning.empty()) return {own.meaning, "tiles by " + own.rule};
    return of_layer.meaning.empty() && has_shapes ? collision_shape_reading(rules_) : of_layer;
  }

  [[nodiscard]] Stamp stamp_of(std::uint32_t number, const Reading& of_layer, GridPainter& painter) {
    const auto found = find_tile(map_.tilesets, number);
    const TiledTileset& tileset = *found.first;
    const TiledTile& tile = tileset.tile(found.second);
    Vec3 size = tileset.fits_grid ? map_.tile_size : size_of(tile);
    const Vec3 offset = times(divided(tileset.offset, size_of(tile)), size);
    if ((number & flipped_diagonally) != 0) std::swap(size.x, size.z);
    // An image stands on the bottom left corner of its cell.
    const Vec3 foot = Vec3{map_.is_isometric ? -map_.tile_size.x / 2 : 0, 0, map_.tile_size.z} + offset;
    const auto place = [&](const Vec3& share) { return screen_to_cells(foot + times(share - Vec3{0, 0, 1}, size)); };
    GridObject shapes;
    add_collision_shapes(tile, number, place, shapes);
    static_cast<void>(cells_under(bounds_of(shapes, {})));
    const Reading reading = tile_reading(tile, of_layer, shapes.has_collision_shapes);
    Stamp stamp{painter.ink_for(reading), reading.meaning == wall_meaning ? std::move(shapes) : GridObject()};
    const std::vector<Outline2d>& outlines = stamp.shapes.outlines;
    const Outline2d cell = footprint_corners({{}, {1, 0, 1}});
    if (stamp.shapes.lines.empty() && outlines.size() == 1 && std::ranges::is_permutation(outlines[0], cell))
      stamp.shapes = {};
    for (const auto* list : {&stamp.shapes.outlines, &stamp.shapes.lines}) {
      for (const std::vector<Vec3>& points : *list) stamp.corners += static_cast<double>(points.size());
    }
    return stamp;
  }

  void paint_tiles(const TiledLayer& layer, GridPainter& painter) {
    const Reading reading = layer_reading(layer);
    if (reading.meaning == ignore_meaning) return;
    if (reading.meaning == wall_meaning) painter.trust_walls();
    std::unordered_map<std::uint32_t, Stamp> stamps;
    for_each_tile(layer, [&](std::uint32_t number, int, int) {
      auto stamp = stamps.find(number);
      if (stamp == stamps.end()) {
        require_within(instance_limit, ++stamp_count_);
        stamp = stamps.emplace(number, stamp_of(number, reading, painter)).first;
      }
      stamped_corners_ += stamp->second.corners;
    });
    require_within(triangle_limit, 3 * stamped_corners_);

    const Vec3 shift = snapped(screen_to_cells(layer.offset));
    for_each_tile(layer, [&](std::uint32_t number, int column, int row) {
      const Stamp& stamp = stamps.at(number);
      const Vec3 corner = box_over({column, row, 1, 1}).min + shift;
      const auto moved = [&](std::vector<Vec3> points) {
        for (Vec3& point : points) point += corner;
        return points;
      };
      for (const Outline2d& outline : stamp.shapes.outlines) painter.add_obstacle(stamp.ink, moved(outline));
      for (const std::vector<Vec3>& line : stamp.shapes.lines) painter.add_fence(stamp.ink, moved(line));
      if (!stamp.shapes.has_collision_shapes) painter.paint(stamp.ink, {corner, corner + Vec3{1, 0, 1}});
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
