#pragma once

#include "level/positions.h"
#include "reports/json/json_values.h"

namespace levelproof {

// Gives the object a `cell`, if the level was raised from a grid.
inline void add_cell(Json& json, const Frame& frame, const Vec3& position) {
  if (const auto cell = cell_at(frame, position)) json["cell"] = *cell;
}

}  // namespace levelproof
