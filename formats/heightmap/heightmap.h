// Raises the pixels of a picture into terrain.
#pragma once

#include "formats/importers.h"
#include "formats/png_pixels.h"

namespace levelproof {

// Whether the profile has any `heightmap` setting.
[[nodiscard]] bool asks_for_heightmap(const ImportRules& rules);

[[nodiscard]] Scene heightmap_scene(const PngPixels& picture, const LevelSource& source);

}  // namespace levelproof
