// metrics.csv has one row for each metric of each level, so the rows of several levels can follow one head.
#pragma once

#include <string>
#include <string_view>

#include "scenarios/report.h"

namespace levelproof {

inline constexpr std::string_view metrics_csv_head = "level,metric,value\n";

[[nodiscard]] std::string metrics_csv_rows(const std::string& level, const std::map<std::string, double>& metrics);

}  // namespace levelproof
