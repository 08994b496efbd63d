// Writes metrics.csv. It has one row for each metric of each level, so several levels can share one header.
#pragma once

#include <string>
#include <string_view>

#include "scenarios/report.h"

namespace levelproof {

inline constexpr std::string_view metrics_csv_head = "level,metric,value\n";

[[nodiscard]] std::string metrics_csv_rows(const std::string& level, const std::map<std::string, double>& metrics);

}  // namespace levelproof
