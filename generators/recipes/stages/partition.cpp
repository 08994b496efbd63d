// Divides the grid into lots by binary space partition, with streets or corridors along the first cuts.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// The chance of cutting a lot that is small enough to stay whole.
constexpr double cut_chance = 0.5;

void add_zone(Draft& draft, const CellRect& cells, bool is_passage, Tile tile) {
  for (const int cell : draft.cells_in(cells)) {
    draft.tiles[cell] = tile;
    draft.zone_of[cell] = static_cast<int>(draft.zones.size());
  }
  draft.zones.push_back({cells, is_passage});
}

// From `first` to `last` along the longer side.
CellRect slice_of(const CellRect& cells, int first, int last) {
  if (cells.columns >= cells.rows) return {cells.column + first, cells.row, last - first, cells.rows};
  return {cells.column, cells.row + first, cells.columns, last - first};
}

void partition(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  const auto in_cells = [&](const char* parameter) {
    return static_cast<int>(std::lround(settings.number(parameter) / draft.cell_size));
  };
  const int least = std::max(1, in_cells("least"));
  const int most = in_cells("most");
  if (most < 2 * least - 1) throw InputError("`most` must be at least twice `least`, or a lot could not be cut");
  draft.reset_cells();
  std::vector<std::pair<CellRect, int>> uncut{{draft.area(), 0}};
  while (!uncut.empty()) {
    const auto [cells, depth] = uncut.back();
    uncut.pop_back();
    const int length = std::max(cells.columns, cells.rows);
    if (length < 2 * least || (length <= most && !random.chance(cut_chance))) {
      add_zone(draft, cells, false, settings.is("lots", "open") ? Tile::Open : Tile::Solid);
      continue;
    }
    const int gap = depth < settings.count("gap_depth") && length >= 2 * least + in_cells("gap") ? in_cells("gap") : 0;
    // Cuts near the middle keep the lots from being slivers.
    const int margin = std::max(least, (length - gap) / 3);
    const int cut = margin + random.below(length - gap - 2 * margin + 1);
    if (gap > 0)
      add_zone(draft, slice_of(cells, cut, cut + gap), true,
               settings.is("gaps", "open") ? Tile::Open : Tile::KeptSolid);
    uncut.emplace_back(slice_of(cells, 0, cut), depth + 1);
    uncut.emplace_back(slice_of(cells, cut + gap, length), depth + 1);
  }
}

}  // namespace

StageKind partition_stage() {
  return {"partition",
          "cuts the grid in two, again and again, into lots with gaps between them",
          {number_parameter("least", 6, 1, 500, "metres across the smallest lot"),
           number_parameter("most", 14, 2, 1000, "metres across the largest lot"),
           number_parameter("gap", 3, 0, 50, "metres across a street or corridor"),
           count_parameter("gap_depth", 3, 0, 20, "rounds of cuts that leave a gap"),
           choice_parameter("lots", {"open", "solid"}, "what the lots are"),
           choice_parameter("gaps", {"open", "solid"}, "what the gaps are")},
          partition};
}

}  // namespace levelproof::stages
