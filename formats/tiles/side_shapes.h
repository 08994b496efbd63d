// Finds in a map's cells the shapes that gravity gives a side view. Seen from above, no direction is special.
#pragma once

#include "formats/tiles/grid_shapes.h"

namespace levelproof {

// A sign of this weight is enough alone.
inline constexpr int decisive_view_weight = 4;

struct ViewSign {
  int weight = 0;  // below 0 if it speaks against a side view
  std::string clause{};
};

// `ends` are the positions of the spawns and the goals, and `pickups` those of the keys and the items.
[[nodiscard]] std::vector<ViewSign> side_view_shapes(const CellMask& solid, const std::vector<Vec3>& ends,
                                                     const std::vector<Vec3>& pickups);

}  // namespace levelproof
