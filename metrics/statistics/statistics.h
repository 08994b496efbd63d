// Confidence intervals, statistical power and quantiles, for match results and batches.
#pragma once

#include <optional>
#include <vector>

namespace levelproof {

struct Interval {
  double low;
  double high;
};

// Wilson's score interval for a share. With no trials it is from 0 to 1.
[[nodiscard]] Interval wilson_interval(int successes, int trials, double confidence);

// The least true share that gives at least so many successes with the chance `power`.
[[nodiscard]] double share_for_power(int successes, int trials, double power);

// Nothing for no values.
[[nodiscard]] std::optional<double> median_of(std::vector<double> values);

// The value that this share of the others lie below, with no interpolation. There must be one at least.
[[nodiscard]] double percentile_of(std::vector<double> values, std::size_t percent);

// 1 less the mean over all pairs of |a - b| / max(a, b): 1 where all are equal.
[[nodiscard]] double balance_of(const std::vector<double>& values);

}  // namespace levelproof
