#pragma once

#include <string>

#include "level/level.h"

namespace levelproof {

// Flat letters that face up, centred on the origin. Lines run along +x and follow each other along +z.
// `dot` is the width of a stroke, and the text is ASCII.
[[nodiscard]] Shape lettering(const std::string& text, double dot);

}  // namespace levelproof
