// The balance report, in each of its forms.
#pragma once

#include <map>
#include <string>

#include "scenarios/report.h"

namespace levelproof {

// The bytes of each file that goes beside report.json, by name. None unless `balance` was checked.
[[nodiscard]] std::map<std::string, std::string> balance_files(const Level& level, const Report& report);

// A header, and a row for each point.
[[nodiscard]] std::string to_tsv(const std::vector<Vantage>& vantages, const Frame& frame);

}  // namespace levelproof
