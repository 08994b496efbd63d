// How high an arc must be to have any chance of getting to something new.
//
// On uneven ground, every take-off gives an arc that no other outdoes, and following them all takes far too long.
// But an arc is below a line that falls by `height_bound_gradient`, so it gets to nothing that lies above that line.
// Each span holds the lowest line that passes over some unreached target.
#pragma once

#include <vector>

#include "sim/navigation/space_grid.h"

namespace levelproof {

inline constexpr double height_bound_gradient = 0.4;

struct UnreachedTarget {
  int span;
  double height;  // that the feet need there
};

// By span: the height there of the lowest such line; infinity if it would be above `highest`.
[[nodiscard]] std::vector<float> find_height_bounds(const SpaceGrid& grid,
                                                    const std::vector<UnreachedTarget>& unreached_targets,
                                                    double highest);

}  // namespace levelproof
