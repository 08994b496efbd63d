// Finds a soft-lock: a sequence of actions after which no goal can be reached.
#pragma once

#include "agents/progression/search.h"

namespace levelproof {

struct SoftLock {
  Plan plan;  // its last passage is the one that there is no way back from; empty if the start is lost already
  Situation end;
  bool is_shortest;  // false if no action can be left out, but the search for a shorter plan was cut short
};

// A loss in an `excused` area does not count. An unproven passage is taken only as the last. Throws SearchTooLarge.
[[nodiscard]] std::optional<SoftLock> find_soft_lock(ProgressionSearch& search, const Situation& start,
                                                     const Flags& goals, const Flags& excused);

}  // namespace levelproof
