#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenarios/report.h"

namespace levelproof {

// The name and the bytes of each file that `check --out` writes.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> report_files(const Level& level, const Report& report);

}  // namespace levelproof
