// What was understood of a level file.
#pragma once

#include <string>

#include "level/level.h"

namespace levelproof {

[[nodiscard]] std::string inspection_text(const Level& level);
[[nodiscard]] std::string inspection_json(const Level& level);

}  // namespace levelproof
