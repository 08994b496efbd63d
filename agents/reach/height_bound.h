// How high a flight must be to have any chance of getting to something new.
//
// On uneven ground, every take-off gives a flight that no other outdoes, and following them all takes far too long.
// But a flight is below a line that falls by `lure_gradient`, so it gets to nothing that lies above that line. Each
// span holds the lowest line that passes over some prize.
#pragma once

#include <vector>

#include "sim/navigation/space_grid.h"

namespace levelproof {

inline constexpr double lure_gradient = 0.4;

struct Prize {
  int span;
  double height;  // that the feet need there
};

// By span: the height there of the lowest such line; infinity if it would be above `highest`.
[[nodiscard]] std::vector<float> find_lures(const SpaceGrid& grid, const std::vector<Prize>& prizes, double highest);

}  // namespace levelproof
