// Raises the pixels of a picture into terrain, and says what rests on its default height.
#pragma once

#include "formats/importers.h"
#include "formats/png_pixels.h"

namespace levelproof {

// Whether the profile has any `heightmap` setting.
[[nodiscard]] bool asks_for_heightmap(const ImportRules& rules);

[[nodiscard]] Scene heightmap_scene(const PngPixels& picture, const LevelSource& source);

// Whether the scene is a height map whose height the profile does not give.
[[nodiscard]] bool has_guessed_height(const Scene& scene, const ImportRules& rules);
// Marks the slopes of its level that another height would open or close, so that no verdict rests on them.
void add_height_guess(Level& level);

}  // namespace levelproof
