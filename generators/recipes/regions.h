// Connected pieces of a draft's cells.
#pragma once

#include "generators/recipes/draft.h"

namespace levelproof::stages {

// The open cells, by flood fill across their sides. The largest comes first.
[[nodiscard]] std::vector<std::vector<int>> open_regions_of(const Draft& draft);

// Pairs of cells whose lines join all the regions with the least length: a minimum spanning tree.
[[nodiscard]] std::vector<std::pair<int, int>> shortest_crossings(const Draft& draft);

// `count` more of the cells, each as far as can be from the points and from those before it.
[[nodiscard]] std::vector<int> spread_among(const Draft& draft, const std::vector<int>& cells,
                                            const std::vector<Vec3>& points, int count);

}  // namespace levelproof::stages
