// Decides which old level of a comparison is the same one as which new level.
#pragma once

#include "reports/batch/outcome.h"

namespace levelproof {

// For each old level, the index of the new one, or -1. Levels pair by name, and files also by the ends of their paths.
[[nodiscard]] std::vector<int> partners_of(const OutcomeSource& before, const OutcomeSource& after);

}  // namespace levelproof
