// Finds levels that are nearly the same without keeping them, by MinHash (Broder, 1997).
#pragma once

#include "level/level.h"

namespace levelproof {

using Sketch = std::vector<std::uint32_t>;

// Hashes the set of 1 m cells that hold a vertex or a marker. The share of entries in which two sketches agree
// estimates the share of those cells that the two levels have in common.
[[nodiscard]] Sketch sketch_of(const Level& level);

// The share of the cells that two levels have in common; 0 if either sketch is empty.
[[nodiscard]] double likeness_of(const Sketch& one, const Sketch& other);

// Returns groups of indices whose sketches agree with another of the group in 90% of entries. Empty ones are skipped.
[[nodiscard]] std::vector<std::vector<int>> near_duplicates_among(const std::vector<Sketch>& sketches);

}  // namespace levelproof
