// Says which meshes let sight and light through. Every check of sight or of shadows goes by this rule.
#pragma once

#include "level/level.h"

namespace levelproof {

// It goes by the mesh's material alone. A name such as `glass_*`, and `Surface::stops_sight`, come on top of it.
[[nodiscard]] bool is_see_through(const Level& level, const Mesh& mesh);

}  // namespace levelproof
