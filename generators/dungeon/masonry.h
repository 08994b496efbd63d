// Makes a seamless texture of stone blocks and mortar, for the dungeon and the city.
#pragma once

#include "level/scene.h"

namespace levelproof {

[[nodiscard]] Texture masonry_texture(double width, int courses, int blocks_per_course);

}  // namespace levelproof
