// Finds levels that are nearly the same without keeping them, by MinHash (Broder, 1997).
#pragma once

#include "level/level.h"

namespace levelproof {

using Sketch = std::vector<std::uint32_t>;

// Of the cells of 1 m that hold a vertex or a marker. Two sketches agree at about the share of their entries that the
// levels have of those cells in common.
[[nodiscard]] Sketch sketch_of(const Level& level);

// Groups of indices, whose sketches agree in nine entries out of ten with another of the group. Empty ones are in none.
[[nodiscard]] std::vector<std::vector<int>> near_duplicates_among(const std::vector<Sketch>& sketches);

}  // namespace levelproof
