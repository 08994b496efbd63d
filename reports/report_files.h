// Produces the files that `check --out` writes for one level.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "scenarios/report.h"

namespace levelproof {

// Returns the name and the bytes of each file. With 0 threads, it uses every core.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> report_files(const Level& level, const Report& report,
                                                                            int threads = 1);

// The text of sight.tsv: a header, and a row for each point.
[[nodiscard]] std::string to_tsv(const std::vector<Vantage>& vantages, const Frame& frame);

}  // namespace levelproof
