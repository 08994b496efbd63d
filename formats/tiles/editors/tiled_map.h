// Holds a Tiled map with its tilesets, templates and groups resolved. Lengths are pixels; x runs right and z down.
#pragma once

#include <memory>

#include "formats/tiles/editors/tiled_classes.h"
#include "formats/tiles/grid.h"

namespace levelproof {

struct TiledTileset;

// The highest bits of a tile's number say how it is flipped.
inline constexpr std::uint32_t flipped_sideways = 1U << 31U;
inline constexpr std::uint32_t flipped_upside_down = 1U << 30U;
inline constexpr std::uint32_t flipped_diagonally = 1U << 29U;
inline constexpr std::uint32_t tile_number_bits = (1U << 28U) - 1;

enum class TiledShape : std::uint8_t { Point, Outline, Line, Tile };

struct TiledObject {
  Labels labels{};
  std::string id{};
  std::vector<std::string> refers_to{};
  TiledShape shape = TiledShape::Point;
  Vec3 position{};
  double rotation = 0;         // degrees, clockwise about its position
  std::vector<Vec3> points{};  // of an outline or a line, from its position
  Vec3 size{};                 // of a tile; 0 for the tile's own
  std::uint32_t flips = 0;
  std::uint32_t tile = 0;  // in its tileset
  const TiledTileset* tileset = nullptr;
};

struct TiledTile {
  TiledProperties stated{};  // which the objects that show it inherit
  Labels labels{};
  Vec3 size{};
  std::vector<TiledObject> collision_shapes{};  // from the top left of its image, unless its tileset is isometric
};

struct TiledTileset {
  TiledTile plain_tile{};  // the default for tiles that are not listed
  std::map<std::uint32_t, TiledTile> tiles{};
  Vec3 offset{};
  std::optional<Vec3> anchor{};  // of a tile that is an object, in shares of its size
  bool fits_grid = false;
  bool keeps_aspect = false;             // where a tile is drawn at another size than its own
  std::optional<Vec3> isometric_grid{};  // the size of the diamond along whose sides its collision shapes are measured

  [[nodiscard]] const TiledTile& tile(std::uint32_t number) const {
    const auto found = tiles.find(number);
    return found == tiles.end() ? plain_tile : found->second;
  }
};

struct TiledChunk {
  CellRect cells;
  std::vector<std::uint32_t> tiles;  // row by row; 0 for none
};

struct TiledLayer {
  std::vector<Labels> labels{};  // its own, and then those of the groups that it is in
  Vec3 offset{};
  std::vector<TiledChunk> chunks{};
  std::vector<TiledObject> objects{};
};

struct TiledMap {
  Labels labels{};
  std::optional<CellRect> cells{};  // none if it is infinite
  Vec3 tile_size{};
  bool is_isometric = false;
  bool has_parallax = false;
  std::vector<std::unique_ptr<TiledTileset>> all_tilesets{};
  std::map<std::uint32_t, const TiledTileset*> tilesets{};  // by the number of their first tile
  std::vector<TiledLayer> layers{};
  std::vector<std::string> notes{};
};

// The tileset that a tile of the map is in, and its number there. A tile that is in none has no properties.
[[nodiscard]] std::pair<const TiledTileset*, std::uint32_t> find_tile(
    const std::map<std::uint32_t, const TiledTileset*>& tilesets, std::uint32_t number);

[[nodiscard]] Scene build_tiled_scene(const TiledMap& map, const LevelSource& source);

}  // namespace levelproof
