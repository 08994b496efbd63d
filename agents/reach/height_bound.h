// Finds, for each span, the lowest jump arc that could still land on unreached ground. Lower arcs are pruned.
//
// On uneven ground, every take-off gives an arc that no other dominates, and following them all takes far too long. But
// an arc stays below a line that falls by `height_bound_gradient`, so it gets to nothing above that line. A span's
// bound is the height there of the lowest such line that passes over an unreached target.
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
