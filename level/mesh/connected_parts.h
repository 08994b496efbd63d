#pragma once

#include "level/level.h"

namespace levelproof {

// The pieces of a shape that share no point with each other. They are welded.
[[nodiscard]] std::vector<Shape> connected_parts_of(const Shape& object);

}  // namespace levelproof
