// Draws the heat maps of the `balance` check, and returns the bytes of balance.png. The report must have a balance.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string balance_png(const Level& level, const Report& report);

}  // namespace levelproof
