#include "metrics/statistics/statistics.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include "level/geometry.h"

namespace levelproof {

Interval wilson_interval(int successes, int trials, double confidence) {
  if (trials == 0) return {0, 1};
  const double z = quantile(boost::math::normal(), (1 + confidence) / 2);
  const double middle = successes + square(z) / 2;
  const double spread = z * std::sqrt(1.0 * successes * (trials - successes) / trials + square(z) / 4);
  const double whole = trials + square(z);
  return {successes == 0 ? 0 : (middle - spread) / whole, successes == trials ? 1 : (middle + spread) / whole};
}

double share_for_power(int successes, int trials, double power) {
  if (successes <= 0 || successes > trials) return successes <= 0 ? 0 : 1;
  return boost::math::ibeta_inv(successes, trials - successes + 1, power);
}

std::optional<double> median_of(std::vector<double> values) {
  return values.empty() ? std::nullopt : std::optional(boost::math::statistics::median(values));
}

double percentile_of(std::vector<double> values, std::size_t percent) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(values.size() * percent / 100);
  std::ranges::nth_element(values, nth);
  return *nth;
}

double balance_of(const std::vector<double>& values) {
  double sum = 0;
  int pairs = 0;
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = a + 1; b < values.size(); ++b, ++pairs)
      sum += values[a] == values[b] ? 0 : std::abs(values[a] - values[b]) / std::max(values[a], values[b]);
  }
  return pairs == 0 ? 1 : 1 - sum / pairs;
}

}  // namespace levelproof
