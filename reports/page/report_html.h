#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

// The text of report.html: one file that makes no request. Its script and styles are in reports/page/web/.
[[nodiscard]] std::string report_html(const Level& level, const Report& report);

}  // namespace levelproof
