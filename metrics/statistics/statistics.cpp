#include "metrics/statistics/statistics.h"

#include "level/geometry.h"

namespace levelproof {
namespace {

constexpr int halvings = 60;
constexpr double widest_quantile = 10;

// Where a rising function gets to the value.
template <typename Function>
double solve(const Function& function, double value, double low, double high) {
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (function(middle) < value ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

double normal_quantile(double probability) {
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  return solve(below, probability, -widest_quantile, widest_quantile);
}

Interval wilson_interval(int successes, int trials, double confidence) {
  if (trials == 0) return {0, 1};
  const double z = normal_quantile((1 + confidence) / 2);
  const double middle = successes + square(z) / 2;
  const double spread = z * std::sqrt(1.0 * successes * (trials - successes) / trials + square(z) / 4);
  const double whole = trials + square(z);
  return {successes == 0 ? 0 : (middle - spread) / whole, successes == trials ? 1 : (middle + spread) / whole};
}

// In logarithms, because the terms are far too small for a double.
double binomial_tail(int successes, int trials, double share) {
  if (share <= 0 || share >= 1) return successes <= (share <= 0 ? 0 : trials) ? 1 : 0;
  double term = trials * std::log(share);
  double tail = 0;
  for (int count = trials; count >= std::max(successes, 0); --count) {
    tail += std::exp(term);
    term += std::log(count * (1 - share) / ((trials - count + 1) * share));
  }
  return tail;
}

double share_for_power(int successes, int trials, double power) {
  return solve([&](double share) { return binomial_tail(successes, trials, share); }, power, 0, 1);
}

std::optional<double> median_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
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
