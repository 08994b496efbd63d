// Polygonal chambers on several storeys, joined by tunnels and stairs.
#pragma once

#include "generators/generator.h"

namespace levelproof {

[[nodiscard]] Generator dungeon_generator();

}  // namespace levelproof
