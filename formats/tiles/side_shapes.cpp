#include "formats/tiles/side_shapes.h"

#include <fmt/core.h>

#include <set>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr int thickest_platform = 2;
constexpr int shortest_platform = 3;
constexpr int shortest_ground = 4;
constexpr int strip_ratio = 3;

// The cells from the map's corner, turned so that any of its sides is the bottom. Each sign is measured against the
// same measure with another side down.
class TurnedCells {
 public:
  TurnedCells(const CellMask& solid, bool is_transposed, bool is_upside_down)
      : columns(is_transposed ? solid.area().rows : solid.area().columns),
        rows(is_transposed ? solid.area().columns : solid.area().rows),
        solid_(solid),
        is_transposed_(is_transposed),
        is_upside_down_(is_upside_down) {}

  [[nodiscard]] bool is_solid(int column, int row) const {
    if (is_upside_down_) row = rows - 1 - row;
    if (is_transposed_) std::swap(column, row);
    return solid_.has(solid_.area().column + column, solid_.area().row + row);
  }
  [[nodiscard]] bool is_open(int column, int row) const {
    return column >= 0 && column < columns && row >= 0 && row < rows && !is_solid(column, row);
  }
  // Whether the cell is solid, with room to stand and jump above it.
  [[nodiscard]] bool is_surface(int column, int row) const {
    return is_solid(column, row) && is_open(column, row - 1) && !is_solid(column, row - 2);
  }
  [[nodiscard]] bool is_thin_surface(int column, int row) const {
    if (!is_surface(column, row)) return false;
    for (int depth = 1; depth <= thickest_platform; ++depth) {
      if (is_open(column, row + depth)) return !is_solid(column, row + depth + 1);
    }
    return false;
  }
  [[nodiscard]] double solid_share(int first_row, int end_row) const {
    double count = 0;
    for (int row = first_row; row < end_row; ++row) {
      for (int column = 0; column < columns; ++column) count += is_solid(column, row) ? 1 : 0;
    }
    return count / columns / (end_row - first_row);
  }

  int columns;
  int rows;

 private:
  const CellMask& solid_;
  bool is_transposed_;
  bool is_upside_down_;
};

// Calls `visit(first_column, end_column, row)` for each longest run of cells that pass the test.
template <typename Test, typename Visit>
void for_each_run(const TurnedCells& cells, const Test& passes, const Visit& visit) {
  for (int row = 0; row < cells.rows; ++row) {
    for (int column = 0; column < cells.columns; ++column) {
      const int first = column;
      while (column < cells.columns && passes(column, row)) ++column;
      if (column > first) visit(first, column, row);
    }
  }
}

struct Platforms {
  int count = 0;
  std::set<int> first_columns{};  // shelves and pews have few different ones
  std::vector<CellRect> cells{};
};

// A wall across a room with a door in it is no platform, so one that is attached must leave much of the row open.
Platforms platforms_of(const TurnedCells& cells) {
  Platforms found;
  const auto is_thin = [&](int column, int row) { return cells.is_thin_surface(column, row); };
  for_each_run(cells, is_thin, [&](int first, int end, int row) {
    const auto is_free = [&](int column, int step) {
      return cells.is_open(column, row) && cells.is_open(column + step, row) && cells.is_open(column + 2 * step, row);
    };
    if (end - first < shortest_platform || !(is_free(first - 1, -1) || is_free(end, 1))) return;
    ++found.count;
    found.first_columns.insert(first);
    found.cells.push_back({first, row, end - first, 1});
  });
  return found;
}

// Fences and tree trunks in a three-quarter view are level too, so platforms are decisive only in a strip that scrolls.
ViewSign platform_sign(const Platforms& level, const Platforms& upright, const CellRect& area) {
  const bool is_strip = std::max(area.columns, area.rows) >= strip_ratio * std::min(area.columns, area.rows);
  if (upright.count > level.count) return {-1};
  const int count = std::min<int>(level.count, 2 * std::ssize(level.first_columns));
  const int lead = count - 3 * upright.count;
  const int weight = lead >= 5 && is_strip ? 4 : lead >= 5 ? 3 : lead >= 2 ? 2 : lead >= 1 ? 1 : 0;
  return {weight, fmt::format("it has {} in the air", counted(level.count, "level platform"))};
}

ViewSign sky_sign(const TurnedCells& cells) {
  if (cells.rows < 2 || cells.columns < 2 * shortest_ground) return {};
  const int band = std::max(1, cells.rows / 4);
  double ground = 0;
  for (int row = std::max(cells.rows - 2, 1); row < cells.rows; ++row) {
    int length = 0;
    for (int column = 0, run = 0; column <= cells.columns; ++column) {
      if (!cells.is_solid(column, row) && run >= shortest_ground) length += run;
      run = cells.is_solid(column, row) ? run + 1 : 0;
    }
    ground = std::max(ground, static_cast<double>(length) / cells.columns);
  }
  const double top = cells.solid_share(0, 1);
  if (ground < 0.2 || top > 0.25 || top > ground / 3) return {};
  const bool is_clear = cells.solid_share(0, band) < cells.solid_share(cells.rows - band, cells.rows) / 3;
  const int weight = (ground >= 0.5 ? 2 : 1) * (is_clear ? 2 : 1);
  return {weight, "it has ground along the bottom and open sky above"};
}

// The number of times that the lowest surface changes its height, between stretches that are level.
int steps_of(const TurnedCells& cells) {
  int steps = 0;
  int last = -1;
  for (int column = 0, before = -1; column < cells.columns; ++column) {
    int depth = 0;
    while (cells.is_solid(column, cells.rows - 1 - depth)) ++depth;
    if (depth == before && depth < cells.rows && depth != last) {
      steps += last >= 0 ? 1 : 0;
      last = depth;
    }
    before = depth;
  }
  return steps;
}

ViewSign terrain_sign(const CellMask& solid) {
  const int ground = steps_of({solid, false, false});
  const int others =
      std::max({steps_of({solid, false, true}), steps_of({solid, true, false}), steps_of({solid, true, true})});
  const int lead = ground - 3 * others;
  return {lead >= 6   ? 4
          : lead >= 3 ? 3
          : lead >= 2 ? 2
                      : 0,
          "its bottom rises and falls like ground, and no other side does"};
}

struct Footing {
  int resting = 0;
  int on_platforms = 0;
  int in_corners = 0;
  int in_the_air = 0;
};

// A marker is often placed a little above what it stands on.
Footing footing_of(const CellMask& solid, const std::vector<Vec3>& markers, const Platforms& platforms) {
  const TurnedCells cells(solid, false, false);
  CellMask on_platform({0, 0, cells.columns, cells.rows});
  for (const CellRect& platform : platforms.cells) on_platform.fill(platform);
  Footing footing;
  for (const Vec3& marker : markers) {
    const CellRect cell = cells_under({marker, marker});
    const int column = cell.column - solid.area().column;
    const int row = cell.row - solid.area().row;
    const int below = cells.is_solid(column, row) ? row : row + 1;
    if (cells.is_surface(column, below)) {
      ++footing.resting;
      footing.on_platforms += on_platform.has(column, below) ? 1 : 0;
      footing.in_corners += !cells.is_open(column - 1, below - 1) || !cells.is_open(column + 1, below - 1) ? 1 : 0;
    } else if (!cells.is_solid(column, below) && !cells.is_surface(column, below + 1)) {
      ++footing.in_the_air;
    }
  }
  return footing;
}

ViewSign end_sign(const Footing& footing, std::size_t count) {
  if (footing.in_the_air > 0) return {-std::min(footing.in_the_air, 2)};
  if (count == 0 || footing.resting < static_cast<int>(count)) return {};
  const bool is_pair = count > 1;
  const int weight =
      1 + (is_pair && footing.in_corners < footing.resting ? 1 : 0) + (is_pair && footing.on_platforms > 0 ? 1 : 0);
  return {weight, "each spawn and goal rests on top of a solid cell"};
}

ViewSign pickup_sign(const Footing& footing, std::size_t count) {
  if (footing.resting < 3 || footing.resting < 0.75 * static_cast<double>(count)) return {};
  return {footing.resting - footing.in_corners >= 4 ? 3 : 1, "its keys and items rest on top of solid cells"};
}

}  // namespace

std::vector<ViewSign> side_view_shapes(const CellMask& solid, const std::vector<Vec3>& ends,
                                       const std::vector<Vec3>& pickups) {
  const TurnedCells cells(solid, false, false);
  const Platforms platforms = platforms_of(cells);
  return {sky_sign(cells), terrain_sign(solid),
          platform_sign(platforms, platforms_of({solid, true, false}), solid.area()),
          end_sign(footing_of(solid, ends, platforms), ends.size()),
          pickup_sign(footing_of(solid, pickups, platforms), pickups.size())};
}

}  // namespace levelproof
