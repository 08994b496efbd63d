// Computes the distribution of each metric of a batch, and finds the levels that are outliers.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

// NaNs are left out.
[[nodiscard]] Distribution distribution_of(std::vector<double> values);

// The levels beyond Tukey's outer fences, three interquartile ranges from a quartile. Each is listed once.
[[nodiscard]] std::vector<Outlier> outliers_in(const LevelTable& table,
                                               const std::map<std::string, Distribution>& metrics);

}  // namespace levelproof
