// Finds the edges at which a surface goes on, so that the searches for gaps need cast no ray past them.
#pragma once

#include <cstdint>
#include <vector>

#include "level/level.h"

namespace levelproof {

// By triangle, bit i is set if one other triangle shares the vertices of edge i, and bends by at most the angle there.
[[nodiscard]] std::vector<std::uint8_t> smooth_edges_of(const Shape& shape, double max_bend_deg);

}  // namespace levelproof
