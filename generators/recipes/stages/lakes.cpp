// Floods cells that lie well inland.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

constexpr double spread_chance = 0.5;

bool is_inland(const Draft& draft, int cell) {
  const auto is_plain_land = [&](int other) { return draft.tiles[other] == Tile::Open; };
  return is_plain_land(cell) && !draft.is_on_border(cell) &&
         std::ranges::all_of(draft.neighbours_of(cell), is_plain_land);
}

void flood_lakes(Draft& draft, const StageSettings& settings, Random& random) {
  std::vector<int> cells(draft.cells());
  for (int cell = 0; cell < draft.cells(); ++cell) cells[cell] = cell;
  random.shuffle(cells);
  int left = settings.count("count");
  for (const int middle : cells) {
    if (left == 0 || !is_inland(draft, middle)) continue;
    std::vector<int> lake{middle};
    for (const int next : draft.neighbours_of(middle)) {
      if (is_inland(draft, next) && random.chance(spread_chance)) lake.push_back(next);
    }
    for (const int cell : lake) draft.tiles[cell] = Tile::KeptSolid;
    --left;
  }
}

}  // namespace

StageKind lakes_stage() {
  return {"lakes",
          "floods cells that have land all round",
          {count_parameter("count", 3, 0, 1000, "lakes, if they fit")},
          flood_lakes};
}

}  // namespace levelproof::stages
