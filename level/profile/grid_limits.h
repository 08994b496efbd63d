// Limits the size of tile, voxel and height maps, in addition to the limits in core/input_limits.h.
#pragma once

#include "core/input_limits.h"

namespace levelproof {

inline constexpr ImportLimit cell_limit{25e6, "cells"};
inline constexpr ImportLimit tile_limit{100e6, "tiles in all its layers"};
inline constexpr ImportLimit voxel_limit{1e9, "voxels"};
inline constexpr ImportLimit outline_limit{5000, "corners in one outline"};
inline constexpr ImportLimit level_limit{10e3, "levels"};
inline constexpr double max_cell_coordinate = 1e6;

}  // namespace levelproof
