// Lays out the lightmaps: sizes each chart and gives it a position in an atlas. Baking comes afterwards.
#pragma once

#include <vector>

#include "sim/lightmap/charts.h"

namespace levelproof::lightmap {

inline constexpr double bytes_per_texel = 4;

struct AtlasSize {
  int width = 0;  // texels
  int height = 0;
};

struct Layout {
  std::vector<Chart> charts{};
  std::vector<AtlasSize> atlases{};
  std::vector<std::vector<int>> chart_of{};  // by mesh and triangle; -1 where it is not drawn or has no area
  int shrunk_charts = 0;                     // that got fewer texels, to fit in one atlas

  [[nodiscard]] double texels() const;
  // The share of all texels that belong to a chart.
  [[nodiscard]] double fill() const;
  // The share that lies inside the faces themselves.
  [[nodiscard]] double cover() const;
};

// `eyes` are where the level is seen from in play. With none, everything counts as seen close up.
[[nodiscard]] Layout lay_out(const Level& level, const Rooms& rooms, const Shadows& shadows,
                             const std::vector<Vec3>& eyes, const Lighting& settings, int threads);

}  // namespace levelproof::lightmap
