// Quickly rules out falling out of the world. Without it, over hills that have a kill volume under them, the flood
// would have to follow every fatal arc to find that each is caught.
#pragma once

#include "agents/reach/model.h"

namespace levelproof {

// Whether every opening to the void lies further from all ground than a jump from there could carry the body, even
// with nothing in its way.
[[nodiscard]] bool is_void_out_of_range(const ReachModel& model);

}  // namespace levelproof
