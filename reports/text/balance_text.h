#pragma once

#include <string>
#include <vector>

#include "scenarios/balance.h"

namespace levelproof {

// A line for each team, and then one for each mode of match.
[[nodiscard]] std::vector<std::string> balance_lines(const Balance& balance);

}  // namespace levelproof
