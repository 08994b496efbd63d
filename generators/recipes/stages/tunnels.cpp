// Joins the open regions along Bresenham's lines.
#include "generators/recipes/regions.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// The maximum change of width from one cell of the line to the next, as a share of the range of widths.
constexpr double max_change_share = 0.35;

void carve(Draft& draft, int column, int row, double radius) {
  const auto reach = static_cast<int>(radius);
  for (int down = -reach; down <= reach; ++down) {
    for (int right = -reach; right <= reach; ++right) {
      const int cell = draft.cell_at(column + right, row + down);
      const bool is_on_line = right == 0 && down == 0;
      if (cell < 0 || draft.is_open(cell) || square(right) + square(down) > square(radius)) continue;
      if (is_on_line || !draft.is_on_border(cell)) draft.tiles[cell] = Tile::Open;
    }
  }
}

// Steps along one axis at a time, since no body can pass between two cells that share only a corner.
void dig(Draft& draft, int from, int to, const StageSettings& settings, Random& random) {
  int column = from % draft.columns;
  int row = from / draft.columns;
  const int across = to % draft.columns - column;
  const int down = to / draft.columns - row;
  const double narrowest = settings.number("narrowest");
  const double widest = settings.number("widest");
  double width = random.uniform(narrowest, widest);
  for (int error = std::abs(across) - std::abs(down); draft.cell_at(column, row) != to;) {
    if (error > 0) {
      column += across > 0 ? 1 : -1;
      error -= 2 * std::abs(down);
    } else {
      row += down > 0 ? 1 : -1;
      error += 2 * std::abs(across);
    }
    width = std::clamp(width + random.uniform(-1, 1) * max_change_share * (widest - narrowest), narrowest, widest);
    carve(draft, column, row, width / 2 / draft.cell_size);
  }
}

void dig_tunnels(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  if (settings.number("widest") < settings.number("narrowest")) throw InputError("`widest` is less than `narrowest`");
  for (const auto& [from, to] : shortest_crossings(draft)) dig(draft, from, to, settings, random);
}

}  // namespace

StageKind tunnels_stage() {
  return {"tunnels",
          "joins all open regions with tunnels of varying width",
          {number_parameter("narrowest", 2, 0, 50, "metres; a tunnel is at least a cell wide"),
           number_parameter("widest", 5, 0, 50, "metres")},
          dig_tunnels};
}

}  // namespace levelproof::stages
