// Finds the connected regions of a draft's open cells, and the shortest links between them.
#pragma once

#include "generators/recipes/draft.h"

namespace levelproof::stages {

// Groups the open cells by flood fill across their sides. The largest region comes first.
[[nodiscard]] std::vector<std::vector<int>> open_regions_of(const Draft& draft);

// Pairs of cells whose lines join all the regions with the least length: a minimum spanning tree.
[[nodiscard]] std::vector<std::pair<int, int>> shortest_crossings(const Draft& draft);

// Picks up to `count` cells, each as far as possible from `points` and from the cells picked before it.
[[nodiscard]] std::vector<int> spread_among(const Draft& draft, const std::vector<int>& cells,
                                            const std::vector<Vec3>& points, int count);

}  // namespace levelproof::stages
