#pragma once

#include <vector>

#include "level/level.h"

namespace levelproof {

// Adds the n - 2 triangles of a polygon whose corners are vertices of the shape. A convex one is fanned from its first
// corner. A concave one, such as a wall with a doorway cut out, keeps its outline.
void add_polygon(Shape& shape, std::vector<std::uint32_t> corners);

}  // namespace levelproof
