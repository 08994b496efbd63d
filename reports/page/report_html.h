// Writes report.html, a single file that makes no network request. Its script and styles are in web/.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string report_html(const Level& level, const Report& report);

}  // namespace levelproof
