#include "metrics/statistics/significance.h"

#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cstdint>
#include <map>
#include <numbers>
#include <numeric>

namespace levelproof {
namespace {

constexpr int max_exact_differences = 100;
constexpr int max_exact_values = 24;
constexpr double max_exact_splits = 5000;
constexpr double negligible_skew = 0.01;

// A group of equal values, `marked` of them from the sample under test. Their rank is doubled, to make it an integer.
struct TiedValues {
  std::int64_t rank = 0;
  int size = 0;
  int marked = 0;
};

std::vector<TiedValues> ranked(const std::vector<double>& marked, const std::vector<double>& others) {
  std::map<double, TiedValues> by_value;
  for (const double value : marked) ++by_value[value].marked;
  for (const double value : others) ++by_value[value].size;
  std::vector<TiedValues> ties;
  ties.reserve(by_value.size());
  std::int64_t below = 0;
  for (auto& [value, tie] : by_value) {
    tie.size += tie.marked;
    tie.rank = 2 * below + tie.size + 1;
    below += tie.size;
    ties.push_back(tie);
  }
  return ties;
}

std::int64_t marked_rank_sum(const std::vector<TiedValues>& ties) {
  std::int64_t sum = 0;
  for (const TiedValues& tie : ties) sum += tie.rank * tie.marked;
  return sum;
}

// The probability of at least `z` standard deviations above the mean. Many ties in samples of unequal size skew a rank
// sum, so its long tail is taken from a Pearson type III distribution.
double chance_above(double z, double skew) {
  const double normal = std::erfc(z / std::numbers::sqrt2) / 2;
  if (skew < negligible_skew || z <= 0) return normal;
  const double shape = 4 / (skew * skew);
  return std::max(normal, boost::math::gamma_q(shape, shape + z * std::sqrt(shape)));
}

// The correction for continuity is half a rank, which is 1 when doubled.
PValues approximate_tails(double above_mean, double variance, double third_moment) {
  const double deviation = std::sqrt(variance);
  const double skew = third_moment / (variance * deviation);
  return {chance_above((above_mean - 1) / deviation, skew), chance_above((-above_mean - 1) / deviation, -skew)};
}

PValues exact_signed_ranks(const std::vector<TiedValues>& ties, int count) {
  std::vector<double> chances(count * (count + 1) + 1);  // by the sum of the positive ranks
  chances[0] = 1;
  for (const TiedValues& tie : ties) {
    for (int i = 0; i < tie.size; ++i) {
      for (std::int64_t sum = std::ssize(chances) - 1; sum >= 0; --sum)
        chances[sum] = (chances[sum] + (sum >= tie.rank ? chances[sum - tie.rank] : 0)) / 2;
    }
  }
  const auto seen = chances.begin() + marked_rank_sum(ties);
  return {std::min(1.0, std::accumulate(seen, chances.end(), 0.0)),
          std::min(1.0, std::accumulate(chances.begin(), seen + 1, 0.0))};
}

// An upper bound on the ways to split the marked values among the groups. The last group takes what is left.
double max_splits_of(const std::vector<TiedValues>& ties, int marks) {
  double splits = 1;
  for (std::size_t i = 0; i + 1 < ties.size(); ++i) splits *= std::min(ties[i].size, marks) + 1;
  return splits;
}

// Builds the exact distribution of the rank sum by dynamic programming, one group of ties at a time.
PValues exact_rank_sums(const std::vector<TiedValues>& ties, int marks, int total) {
  std::vector<double> log_factorials(total + 1);
  for (int i = 2; i <= total; ++i) log_factorials[i] = log_factorials[i - 1] + std::log(i);
  const auto log_choose = [&](int n, int k) { return log_factorials[n] - log_factorials[k] - log_factorials[n - k]; };

  std::map<std::pair<int, std::int64_t>, double> chances{{{marks, 0}, 1.0}};  // by marks left and rank sum
  for (const TiedValues& tie : ties) {
    const int rest = total - tie.size;
    decltype(chances) next;
    for (const auto& [state, chance] : chances) {
      const auto [left, sum] = state;
      for (int taken = std::max(0, left - rest); taken <= std::min(left, tie.size); ++taken) {
        next[{left - taken, sum + taken * tie.rank}] +=
            chance * std::exp(log_choose(tie.size, taken) + log_choose(rest, left - taken) - log_choose(total, left));
      }
    }
    chances = std::move(next);
    total = rest;
  }
  const std::int64_t seen = marked_rank_sum(ties);
  PValues tails{0, 0};
  for (const auto& [state, chance] : chances) {
    if (state.second >= seen) tails.higher = std::min(1.0, tails.higher + chance);
    if (state.second <= seen) tails.lower = std::min(1.0, tails.lower + chance);
  }
  return tails;
}

}  // namespace

PValues signed_rank_test(const std::vector<double>& differences) {
  std::vector<double> rises;
  std::vector<double> falls;
  for (const double difference : differences) {
    if (difference != 0) (difference > 0 ? rises : falls).push_back(std::abs(difference));
  }
  const std::vector<TiedValues> ties = ranked(rises, falls);
  const auto count = static_cast<int>(rises.size() + falls.size());
  if (count <= max_exact_differences) return exact_signed_ranks(ties, count);
  double variance = 0;
  for (const TiedValues& tie : ties) variance += tie.size * std::pow(tie.rank, 2) / 4;
  return approximate_tails(marked_rank_sum(ties) - count * (count + 1.0) / 2, variance, 0);
}

PValues rank_sum_test(const std::vector<double>& before, const std::vector<double>& after) {
  std::vector<TiedValues> ties = ranked(after, before);
  if (before.empty() || after.empty() || ties.size() == 1) return {};
  const auto marks = static_cast<int>(after.size());
  const auto total = static_cast<int>(before.size() + after.size());
  std::ranges::stable_sort(ties, {}, &TiedValues::size);
  if (total <= max_exact_values || max_splits_of(ties, marks) <= max_exact_splits)
    return exact_rank_sums(ties, marks, total);

  // The moments of the sum of a sample that is drawn without replacement.
  const double mean = total + 1.0;
  double second = 0;
  double third = 0;
  for (const TiedValues& tie : ties) {
    second += tie.size * std::pow(tie.rank - mean, 2) / total;
    third += tie.size * std::pow(tie.rank - mean, 3) / total;
  }
  const double factor = 1.0 * marks * (total - marks) / (total - 1);
  return approximate_tails(marked_rank_sum(ties) - marks * mean, factor * second,
                           factor * third * (total - 2 * marks) / (total - 2));
}

PValues fisher_test(int hits_before, int trials_before, int hits_after, int trials_after) {
  const int hits = hits_before + hits_after;
  const int trials = trials_before + trials_after;
  if (trials_before == 0 || trials_after == 0 || hits == 0 || hits == trials) return {};
  const boost::math::hypergeometric_distribution<> chance(hits, trials_after, trials);
  const bool is_least = hits_after == std::max(0, hits - trials_before);
  return {is_least ? 1 : cdf(complement(chance, hits_after - 1)), cdf(chance, hits_after)};
}

std::vector<double> holm_adjusted(const std::vector<double>& chances) {
  std::vector<std::size_t> order(chances.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return chances[index]; });
  std::vector<double> adjusted(chances.size());
  double highest = 0;
  for (std::size_t step = 0; step < order.size(); ++step) {
    highest = std::max(highest, chances[order[step]] * static_cast<double>(order.size() - step));
    adjusted[order[step]] = std::min(1.0, highest);
  }
  return adjusted;
}

}  // namespace levelproof
