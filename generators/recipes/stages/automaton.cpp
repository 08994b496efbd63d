// Smooths the cells with a cellular automaton in which each joins the majority of itself and its neighbours.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// Open minus solid cells in the neighbourhood. Grid cells count their diagonals, and all beyond the border is solid.
int open_majority(const Draft& draft, int cell) {
  const auto vote = [&](int voter) { return draft.is_open(voter) ? 1 : -1; };
  int lead = 0;
  if (draft.polygons) {
    for (const int next : draft.polygons->cells[cell].neighbours) lead += vote(next);
    return lead + vote(cell);
  }
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right)
      lead += vote(draft.cell_at(cell % draft.columns + right, cell / draft.columns + down));
  }
  return lead;
}

void run_automaton(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  for (int pass = 0; pass < settings.count("passes"); ++pass) {
    std::vector<Tile> next = draft.tiles;
    for (int cell = 0; cell < draft.cells(); ++cell) {
      if (next[cell] != Tile::Open && next[cell] != Tile::Solid) continue;
      if (const int lead = open_majority(draft, cell); lead != 0) next[cell] = lead > 0 ? Tile::Open : Tile::Solid;
    }
    draft.tiles = std::move(next);
  }
}

}  // namespace

StageKind automaton_stage() {
  return {"automaton",
          "lets each cell join the majority of itself and its neighbours",
          {count_parameter("passes", 5, 0, 100, "how often")},
          run_automaton};
}

}  // namespace levelproof::stages
