// Fills the open regions that are too small to be worth a way in.
#include "generators/recipes/regions.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

void fill_pockets(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const std::vector<std::vector<int>> regions = open_regions_of(draft);
  const auto is_kept = [&](int cell) { return draft.tiles[cell] == Tile::KeptOpen; };
  // The largest stays, however small it is.
  for (std::size_t i = 1; i < regions.size(); ++i) {
    if (std::ssize(regions[i]) >= settings.count("least") || std::ranges::any_of(regions[i], is_kept)) continue;
    for (const int cell : regions[i]) draft.tiles[cell] = Tile::Solid;
  }
}

}  // namespace

StageKind fill_pockets_stage() {
  return {"fill_pockets",
          "finds the open regions by flood fill, and fills the small ones",
          {count_parameter("least", 12, 1, 100'000, "cells in the smallest region that stays")},
          fill_pockets};
}

}  // namespace levelproof::stages
