// Seams in level ground whose two sides share no edge: T-junctions, and slabs that overlap.
#pragma once

#include "sim/collision/triangle_index.h"

namespace levelproof {

// Whether other level triangles at the same height lie beyond all of this edge of a level triangle.
[[nodiscard]] bool is_flush_seam(const TriangleIndex& index, const Triangle& triangle, int edge);

}  // namespace levelproof
