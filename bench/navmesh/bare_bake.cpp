// The bake that speed targets are ratios to: Recast alone, in tiles, on one thread, for the default player. It prints
// its CPU seconds, without the reading of the level.
#include <fmt/core.h>

#include <ctime>

#include "bench/navmesh/plain_bake.h"

namespace levelproof {
namespace {

constexpr int tile_cells = 128;

// The corners of the triangles that overlap each tile or its border, by the tile's row and column.
std::vector<std::vector<std::vector<int>>> sort_into_tiles(const PlainSoup& solids, const rcConfig& config) {
  const auto tile_at = [&](double place, double size) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, size) / (tile_cells * config.cs));
  };
  const auto tiles_along = [&](const std::array<int, 3>& triangle, int axis, double size) {
    const auto at = [&](int corner) { return solids.coordinates[3 * triangle[corner] + axis]; };
    const auto [low, high] = std::minmax({at(0), at(1), at(2)});
    const double border = config.borderSize * double{config.cs};
    return std::pair{tile_at(low - border, size), tile_at(high + border, size)};
  };
  std::vector tiles(tile_at(infinity, solids.size.z) + 1,
                    std::vector<std::vector<int>>(tile_at(infinity, solids.size.x) + 1));
  for (const std::array<int, 3>& triangle : solids.triangles) {
    const auto [west, east] = tiles_along(triangle, 0, solids.size.x);
    const auto [north, south] = tiles_along(triangle, 2, solids.size.z);
    for (std::size_t z = north; z <= south; ++z) {
      for (std::size_t x = west; x <= east; ++x)
        tiles[z][x].insert(tiles[z][x].end(), triangle.begin(), triangle.end());
    }
  }
  return tiles;
}

void bake(const PlainSoup& solids, const Body& body, float cell) {
  rcConfig config = config_for(body, cell);
  config.borderSize = config.walkableRadius + 3;
  config.width = config.height = tile_cells + 2 * config.borderSize;
  const auto tiles = sort_into_tiles(solids, config);
  const double tile_m = tile_cells * double{cell};
  const double border_m = config.borderSize * double{cell};
  for (std::size_t z = 0; z < tiles.size(); ++z) {
    for (std::size_t x = 0; x < tiles[z].size(); ++x) {
      const Vec3 corner = Vec3{static_cast<double>(x), 0, static_cast<double>(z)} * tile_m;
      const Box tile{corner, corner + Vec3{tile_m, solids.size.y + body.height, tile_m}};
      PlainBake baked;
      if (!tiles[z][x].empty()) bake_within(tile.grown({border_m, 0, border_m}), solids, tiles[z][x], config, baked);
    }
  }
}

}  // namespace
}  // namespace levelproof

int main(int argc, char** argv) try {
  using namespace levelproof;
  if (argc < 3) throw InputError("usage: levelproof_bare_bake LEVEL CELL_METRES [KEY=VALUE...]");
  const Profile profile = load_profile({}, {argv + 3, argv + argc});
  const PlainSoup solids = soup_of(load_level(argv[1], {.rules = profile.import_rules}));
  const std::clock_t start = std::clock();
  bake(solids, profile.player(), std::stof(argv[2]));
  fmt::print("{:.4f}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
