// Reads the text files of points that `path` and `sight` take.
#pragma once

#include <string>
#include <vector>

#include "level/level.h"

namespace levelproof {

// The points of a file that has `per_line` of them on each line, in the level's space. Blank lines, `#` comments and a
// header of the axes' names are skipped, and decimal commas are read. Throws an InputError that names the file and
// the line.
[[nodiscard]] std::vector<Vec3> read_points(const std::string& file, const Frame& frame, int per_line);

}  // namespace levelproof
