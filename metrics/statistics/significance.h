// Tests whether two samples differ by more than chance. `diff` uses it to compare batches.
#pragma once

#include <algorithm>
#include <vector>

namespace levelproof {

// The one-sided p-values for an increase and for a decrease. `either` is the two-sided p-value.
struct PValues {
  double higher = 1;
  double lower = 1;

  [[nodiscard]] double either() const { return std::min(1.0, 2 * std::min(higher, lower)); }
};

// Wilcoxon's signed-rank test. Zeros are left out and ties share their ranks. It is exact up to 100 differences.
[[nodiscard]] PValues signed_rank_test(const std::vector<double>& differences);

// Mann and Whitney's test of whether `after` lies above or below `before`. Ties share their ranks. It is exact for
// small samples and for those with few distinct values.
[[nodiscard]] PValues rank_sum_test(const std::vector<double>& before, const std::vector<double>& after);

// Fisher's exact test of whether the share of hits is higher or lower after than before.
[[nodiscard]] PValues fisher_test(int hits_before, int trials_before, int hits_after, int trials_after);

// Adjusts p-values by Holm's method. Rejecting those up to alpha keeps the family-wise error rate within alpha.
[[nodiscard]] std::vector<double> holm_adjusted(const std::vector<double>& chances);

}  // namespace levelproof
