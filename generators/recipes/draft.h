// What the stages of a recipe share: a level on its way from cells to meshes.
#pragma once

#include <set>

#include "formats/tiles/grid_shapes.h"
#include "generators/recipes/height_field.h"
#include "generators/recipes/materials.h"
#include "level/lore.h"
#include "level/profile.h"
#include "level/scene.h"

namespace levelproof::stages {

// What is not open is rock, a building or water, as later stages have it. Noise and automata leave the kept ones alone.
enum class Tile : std::uint8_t { Open, Solid, KeptOpen, KeptSolid };

// A convex cell of a polygon map.
struct MapCell {
  Vec3 site{};
  std::vector<int> corners{};  // counter-clockwise; indices into PolygonMap::corners
  std::vector<int> neighbours{};
  bool is_on_border = false;
};

struct PolygonMap {
  std::vector<Vec3> corners;
  std::vector<MapCell> cells;
};

// A room, a corridor or a lot. Draft::zone_of says which cells it has.
struct Zone {
  CellRect bounds{};
  bool is_passage = false;
  int wanted_cells = 0;  // of one that was grown
};

// A way between two cells of different zones, which lie side by side.
struct Doorway {
  int from;
  int to;
  int cells = 1;  // wide; the others follow along the wall, towards +x or +z
  bool is_full_height = false;
};

enum class Socket : std::uint8_t { Shut, Open, Door };
// Towards -z, -x, +z and +x: each is a quarter turn counter-clockwise from the last.
using Sockets = std::array<Socket, 4>;
inline constexpr std::array<std::pair<int, int>, 4> side_steps{{{0, -1}, {-1, 0}, {0, 1}, {1, 0}}};

// One of a chain that runs along +x. All are metres.
struct Platform {
  std::string kind;
  double gap;    // from the one before
  double rise;   // above it
  double shift;  // sideways
  double length;
  double width;
};

inline constexpr double hectare_m2 = 10'000;
// A kerb or a rug may lie on the ground, and a spawn settles onto it from above.
inline constexpr double marker_lift_m = 0.25;

// A square of a lattice over the whole world, with room for one tree, boulder or marker.
struct Plot {
  std::int64_t x;
  std::int64_t z;
  Vec3 centre;  // in the draft
};

struct Draft {
  std::string seed{};
  Body body{};

  double cell_size = 1;  // m
  int columns = 0;
  int rows = 0;
  // Of a world that goes on.
  double chunk_size = 0;  // m
  int details = 1;
  std::optional<int> detail{};  // if this is one chunk
  Vec3 corner{};                // where the draft's origin lies in the world

  // The cells are the polygons if there are any, and else the squares of the grid, row by row.
  std::optional<PolygonMap> polygons{};
  std::vector<Tile> tiles{};
  std::vector<int> zone_of{};  // by cell; -1 for none
  std::vector<Zone> zones{};
  std::vector<Doorway> doorways{};
  std::vector<Sockets> sockets{};  // by cell
  std::vector<Platform> platforms{};
  std::optional<HeightField> relief{};
  bool is_ground_built = false;
  RoomGraph rooms{};
  std::set<std::pair<std::int64_t, std::int64_t>> taken_plots{};

  Scene scene{};
  int given_nodes = 0;  // the scene's first, from a flat map; they are lifted onto the ground when that is built
  Lore lore{};
  std::map<std::string, int> name_counts{};

  // All are open, and in no zone.
  void reset_cells();
  [[nodiscard]] int cells() const { return static_cast<int>(tiles.size()); }
  [[nodiscard]] CellRect area() const { return {0, 0, columns, rows}; }
  [[nodiscard]] Vec3 extent() const { return {columns * cell_size, 0, rows * cell_size}; }
  [[nodiscard]] int cell_at(int column, int row) const { return area().has(column, row) ? row * columns + column : -1; }
  // Row by row, with -1 for each that lies beyond the border.
  [[nodiscard]] std::vector<int> cells_in(const CellRect& part) const;
  // Of a square; -1 beyond the border.
  [[nodiscard]] int beside(int cell, int side) const {
    return cell_at(cell % columns + side_steps.at(side).first, cell / columns + side_steps.at(side).second);
  }
  [[nodiscard]] bool is_open(int cell) const {
    return cell >= 0 && (tiles[cell] == Tile::Open || tiles[cell] == Tile::KeptOpen);
  }
  [[nodiscard]] Vec3 centre_of(int cell) const;
  // Those that share a side with it.
  [[nodiscard]] std::vector<int> neighbours_of(int cell) const;
  [[nodiscard]] bool is_on_border(int cell) const;
  // Throws InputError if the cells are polygons.
  void require_grid() const;

  // Made from the cells, and level, when it is first asked for.
  HeightField& ground();
  // Throws InputError if its mesh is built already.
  HeightField& ground_to_change();
  [[nodiscard]] Vec3 on_ground(const Vec3& point) const;

  [[nodiscard]] double plot_size() const;
  // Those that lie wholly in the draft, and are free.
  [[nodiscard]] std::vector<Plot> free_plots() const;
  void take_plots(const Vec3& point, double radius);

  // STEM_1, STEM_2 and so on.
  [[nodiscard]] std::string numbered(const std::string& stem);
  // Both return the node's index.
  int add_node(const std::string& name, const std::string& category, const Vec3& origin, int parent = -1);
  int add_mesh(const std::string& name, const std::string& category, Shape shape, MaterialKind finish, int parent = -1);
  void add_part(int node, Shape shape, MaterialKind finish);
};

}  // namespace levelproof::stages
