// Triangulates Quake 3's brushes and curved patches.
#pragma once

#include <span>

#include "formats/quake/bsp_file.h"

namespace levelproof {

// The maximum number of segments along one curve of a patch.
inline constexpr int max_patch_steps = 8;

// Closed, and facing outwards. Empty if the planes enclose nothing.
[[nodiscard]] Shape brush_shape(const BspBrush& brush);

// The control points come row by row. Throws an InputError if they are not a grid of quadratic curves.
[[nodiscard]] Shape patch_shape(std::span<const Vec3> controls, std::int64_t columns, std::int64_t rows);

}  // namespace levelproof
