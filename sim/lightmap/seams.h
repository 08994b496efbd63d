// Stitches the seams between coplanar charts, whose texels do not line up.
#pragma once

#include <vector>

#include "sim/lightmap/layout.h"

namespace levelproof::lightmap {

// Changes the texels along each seam as little as it can, by least squares.
void stitch(const Level& level, const Layout& layout, const Shadows& shadows, int threads,
            std::vector<std::vector<Rgb>>& atlases);

}  // namespace levelproof::lightmap
