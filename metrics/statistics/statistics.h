// What counts of wins and failures do and do not show.
#pragma once

#include <optional>
#include <vector>

namespace levelproof {

struct Interval {
  double low;
  double high;
};

// The value that a standard normal variable stays below with this probability.
[[nodiscard]] double normal_quantile(double probability);

// Wilson's score interval for a share. With no trials it is from 0 to 1.
[[nodiscard]] Interval wilson_interval(int successes, int trials, double confidence);

// The chance of at least so many successes.
[[nodiscard]] double binomial_tail(int successes, int trials, double share);

// The least true share that gives at least so many successes with the chance `power`.
[[nodiscard]] double share_for_power(int successes, int trials, double power);

// Nothing for no values.
[[nodiscard]] std::optional<double> median_of(std::vector<double> values);

// 1 less the mean over all pairs of |a - b| / max(a, b): 1 where all are equal.
[[nodiscard]] double balance_of(const std::vector<double>& values);

}  // namespace levelproof
