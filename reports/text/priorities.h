// Groups a report's findings into things to fix, and sorts those by urgency.
#pragma once

#include <string>
#include <vector>

#include "scenarios/report.h"

namespace levelproof {

// Findings that one change should fix: those behind one obstacle, or else those of one code and body.
struct Priority {
  std::vector<int> findings;  // indices into Report::findings; never empty
};

// Errors first, then by the order of the checks, then the most findings first.
[[nodiscard]] std::vector<Priority> priorities_of(const Report& report);

// What to do, in a few plain words: "Widen an opening for the player". The code, if it is not a built-in one.
[[nodiscard]] std::string headline_of(const Finding& finding);

// Null if the finding's check does not list its code.
[[nodiscard]] const Advice* advice_for(const Report& report, const Finding& finding);

}  // namespace levelproof
