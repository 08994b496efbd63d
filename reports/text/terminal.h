// Writes a report as plain text for a terminal. The maps and pages reuse some of these lines.
#pragma once

#include <string>
#include <vector>

#include "scenarios/check.h"

namespace levelproof {

// One compiler-style line for each finding and doubt, then the verdict.
[[nodiscard]] std::string terminal_summary(const Report& report);

// "2 errors, 1 warning; 3 of 4 targets reached"
[[nodiscard]] std::string tally_of(const Report& report, std::string_view square_metres = "m2");

// A line for each team, and then one for each mode of match.
[[nodiscard]] std::vector<std::string> balance_lines(const Balance& balance);

// What a finding means and how to fix it.
[[nodiscard]] std::string explanation_of(const FindingCode& code, const Check& check);

}  // namespace levelproof
