// Whether two samples differ by more than chance.
#pragma once

#include <algorithm>
#include <vector>

namespace levelproof {

// If nothing had changed, the chance of a result at least this far up, and of one at least this far down.
struct TailChances {
  double higher = 1;
  double lower = 1;

  [[nodiscard]] double either() const { return std::min(1.0, 2 * std::min(higher, lower)); }
};

// Wilcoxon's signed-rank test. Zeros are left out and ties share their ranks. It is exact up to 100 differences.
[[nodiscard]] TailChances signed_rank_test(const std::vector<double>& differences);

// Mann and Whitney's test of whether `after` lies above or below `before`. Ties share their ranks. It is exact for
// small samples and for those with few distinct values.
[[nodiscard]] TailChances rank_sum_test(const std::vector<double>& before, const std::vector<double>& after);

// Fisher's exact test of whether the share of hits is higher or lower after than before.
[[nodiscard]] TailChances fisher_test(int hits_before, int trials_before, int hits_after, int trials_after);

// Holm's correction. Rejecting where the result is at most alpha errs with at most that chance in all tests together.
[[nodiscard]] std::vector<double> holm_adjusted(const std::vector<double>& chances);

}  // namespace levelproof
