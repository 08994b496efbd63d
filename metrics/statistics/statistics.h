// Computes confidence intervals, statistical power and quantiles, for match results and batches.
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

// The smallest true proportion that gives at least this many successes with probability `power`.
[[nodiscard]] double share_for_power(int successes, int trials, double power);

[[nodiscard]] std::optional<double> median_of(std::vector<double> values);

// The percentile, without interpolation. `values` must not be empty.
[[nodiscard]] double percentile_of(std::vector<double> values, std::size_t percent);

// One minus the mean over all pairs of |a - b| / max(a, b). It is 1 if all values are equal.
[[nodiscard]] double balance_of(const std::vector<double>& values);

}  // namespace levelproof
