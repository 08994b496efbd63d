#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

// The heat maps of a report that has a balance, as the bytes of a PNG.
[[nodiscard]] std::string balance_png(const Level& level, const Report& report);

}  // namespace levelproof
