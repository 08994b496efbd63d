// The last resort at a gap that is neither crossed nor ruled out: a best-first search of seeded random flights, with
// the real controller. It finds the ways round corners and up walls that no single leap takes.
#pragma once

#include "agents/moves/leap.h"

namespace levelproof {

// Returns whether the body has crossed. If not, it is put back.
bool search_the_air(Leaper& leaper, std::span<const MoveType> moves, const Gap& gap);

}  // namespace levelproof
