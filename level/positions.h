// Gives a position in the user's own terms: the coordinates of their file, and the cell of their tile map.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "level/level.h"

namespace levelproof {

// Its column and row, counted from 0. Nothing if the level has no cells.
[[nodiscard]] std::optional<std::array<std::int64_t, 2>> cell_at(const Frame& frame, const Vec3& position);
// "cell 4,7", or empty.
[[nodiscard]] std::string format_cell(const Frame& frame, const Vec3& position);
// "(x, y, z)" in the coordinates of the user's file, followed by its cell if the level has cells.
[[nodiscard]] std::string format_position(const Frame& frame, const Vec3& position);

// The tops of a grid's walls are an effect of raising it, and no ground that its author drew.
[[nodiscard]] bool is_on_top_of_grid(const Level& level, const Vec3& feet);

}  // namespace levelproof
