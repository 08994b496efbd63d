#pragma once

#include "level/scene.h"

namespace levelproof {

// Courses of stone blocks with mortar between them. The picture repeats without a seam.
[[nodiscard]] Texture masonry_texture(double width, int courses, int blocks_per_course);

}  // namespace levelproof
