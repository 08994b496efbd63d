// Bakes direct light and ambient occlusion into the atlases of a lightmap layout.
#pragma once

#include <vector>

#include "sim/lightmap/layout.h"

namespace levelproof::lightmap {

struct Baked {
  std::vector<std::vector<Rgb>> atlases{};  // each row by row, from the top
  double bake_triangles = 0;                // of the mesh that the ambient occlusion came from
};

// Throws InputError if the layout has more texels than can be held.
[[nodiscard]] Baked bake(const Level& level, const Layout& layout, const Shadows& shadows, const Lighting& settings,
                         int threads);

}  // namespace levelproof::lightmap
