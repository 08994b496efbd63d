#pragma once

#include "agents/route.h"
#include "metrics/finding.h"

namespace levelproof {

// Plays the route once more, and keeps it in the form that reports hold.
[[nodiscard]] Trail trail_of(Walker& walker, const Route& route);

}  // namespace levelproof
