// Writes the JSON that the script of report.html reads, as reports/page/web/types.d.ts describes it. It is not a stored
// format: only the script of the same build reads it.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string page_data(const Level& level, const Report& report);

}  // namespace levelproof
