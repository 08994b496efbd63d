// Gives a position in the user's own terms: the coordinates of their file, and the cell of their tile map.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "level/level.h"

namespace levelproof {

// The column and row, counted from 0. Empty if the level has no cells.
[[nodiscard]] std::optional<std::array<std::int64_t, 2>> cell_at(const Frame& frame, const Vec3& position);
// "cell 4,7", or empty.
[[nodiscard]] std::string format_cell(const Frame& frame, const Vec3& position);
// "(x, y, z)" in the coordinates of the user's file, followed by its cell if the level has cells.
[[nodiscard]] std::string format_position(const Frame& frame, const Vec3& position);

// Whether the feet are on top of a tile map's walls. That ground comes from extrusion; the author did not draw it.
[[nodiscard]] bool is_on_top_of_grid(const Level& level, const Vec3& feet);

}  // namespace levelproof
