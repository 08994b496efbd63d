#pragma once

#include <string>

#include "scenarios/check.h"

namespace levelproof {

// One compiler-style line for each finding and doubt, then the verdict.
[[nodiscard]] std::string terminal_summary(const Report& report);

// "2 errors, 1 warning; 3 of 4 targets reached"
[[nodiscard]] std::string tally_of(const Report& report);

// What a finding means and how to mend it.
[[nodiscard]] std::string explanation_of(const FindingCode& code, const Check& check);

}  // namespace levelproof
