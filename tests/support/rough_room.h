// Random levels in which a body can get stuck.
#pragma once

#include "tests/support/scene_builder.h"

namespace levelproof::test {

// A closed room with rolling ground, parts of which are too steep. On it are wedges between steep slopes and walls,
// tumbled crates, lumpy rocks and narrow shafts. No ground is higher than 0.
[[nodiscard]] SceneBuilder rough_room(Random& random, double size);

}  // namespace levelproof::test
