// Finds the point of the level that each texel of a chart samples.
#pragma once

#include <vector>

#include "sim/lightmap/charts.h"

namespace levelproof::lightmap {

struct Texel {
  Vec3 point{};          // on a face: the nearest, if the texel lies beside the chart
  Vec3 normal{};         // of the side that is lit
  Vec3 start{};          // of its rays: off the face, and clear of whatever meets its edges
  bool is_used = false;  // filtering reads it
};

// Row by row. `shift` moves each of them, by less than half a texel.
[[nodiscard]] std::vector<Texel> texels_of(const Level& level, const Chart& chart, const TexelPoint& shift = {});

}  // namespace levelproof::lightmap
