#include "reports/batch/diff/metrics.h"

#include <numeric>

#include "metrics/statistics/significance.h"
#include "reports/batch/diff/metric_rules.h"

namespace levelproof {
namespace {

// Levels that are dealt anew have as many falls as rises, so one must outnumber the other by this.
constexpr int rises_per_fall = 10;
// They count as dealt anew if a headline cost rose in this many of them and this share, and fell in as many.
constexpr int least_scattered_levels = 2;
constexpr double least_scattered_share = 0.125;
// Falls within the tolerance show how much a measure wavers. A rise must be this many times the largest, if they are
// many.
constexpr double rise_per_waver = 3;
// One level stands out if it is worse by this factor, and by the square of the factor of the third best improvement.
constexpr double least_jump = 1.5;
constexpr std::size_t telling_improvement = 3;
// Among levels that are dealt anew it must be worse by this factor, and by this power of the third largest change.
constexpr double least_outlier = 2;
constexpr double outlier_per_move = 4;
constexpr double unrelated_tolerance = 0.75;  // of the default, for the mean of levels that are unrelated
constexpr double finest_parts = 1e9;

using ValuePairs = std::vector<MetricPair>;

// Equal differences must stay equal, to be ranked as ties, and a value on the edge of its tolerance must be within it.
double snapped(double value) { return std::round(value * finest_parts) / finest_parts; }

double raised(double value, double share) { return snapped(value + share * std::abs(value)); }

// 1 for a rise beyond both the tolerance and the allowance, -1 for such a fall, and otherwise 0. A default tolerance
// need only be reached, since 5% more than 50 draw calls may be counted as 52.
int move_of(const MetricChange& change, double before, double after) {
  const double size = snapped(std::abs(after - before));
  const double limit = snapped(change.tolerance * std::abs(before));
  if (size <= snapped(change.allowance) || size < limit || (size == limit && change.is_tolerance_given)) return 0;
  return after > before ? 1 : -1;
}

double worsening_of(WorseWhen worse, double rise) {
  if (worse == WorseWhen::Higher) return rise;
  return worse == WorseWhen::Lower ? -rise : std::abs(rise);
}

// The logarithm of the factor by which it rose, so that a halving undoes a doubling.
double growth_of(const MetricPair& pair) {
  const double rise = pair.after - pair.before;
  const double base = std::max(std::min(std::abs(pair.before), std::abs(pair.after)), 1 / finest_parts);
  return std::copysign(std::log1p(std::abs(rise) / base), rise);
}

template <typename Visit>
void for_each_value(const LevelOutcome& outcome, const Visit& visit) {
  for (const auto& [name, value] : outcome.metrics) visit(name, value);
  for (const auto& [name, value] : outcome.timing) visit(std::string(timing_prefix) + name, value);
}

// `compare(share)` tests the new values against the old ones raised by that share. A tolerance that the user gave must
// be exceeded for certain. A default one only keeps a trifle from failing, so it is held against the estimate alone.
template <typename Test>
MetricTest tested(const MetricChange& change, const Test& compare) {
  const PValues plain = compare(0.0);
  MetricTest test{.change = change, .p_either = plain.either(), .has_risen = plain.higher < plain.lower};
  if (change.worse == WorseWhen::Never) return test;
  const PValues beyond = change.is_tolerance_given && change.tolerance > 0
                             ? PValues{compare(change.tolerance).higher, compare(-change.tolerance).lower}
                             : plain;
  if (change.worse == WorseWhen::Changed) test.p_worse = beyond.either();
  if (change.worse == WorseWhen::Higher) test.p_worse = beyond.higher;
  if (change.worse == WorseWhen::Lower) test.p_worse = beyond.lower;
  return test;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::pair<double, double> means_of(const ValuePairs& pairs) {
  std::pair<double, double> sums;
  for (const MetricPair& pair : pairs) sums = {sums.first + pair.before, sums.second + pair.after};
  const auto count = static_cast<double>(std::max<std::size_t>(1, pairs.size()));
  return {sums.first / count, sums.second / count};
}

// Between unrelated levels, a difference of one prop or in the search is part of the chance that the test allows for.
MetricChange for_unrelated_levels(MetricChange change) {
  change.allowance = 0;
  if (!change.is_tolerance_given) change.tolerance = snapped(change.tolerance * unrelated_tolerance);
  return change;
}

MetricTest unpaired_test(MetricChange change, const std::vector<double>& before, std::vector<double> after) {
  change.is_paired = false;
  change.levels_before = static_cast<int>(before.size());
  change.levels_after = static_cast<int>(after.size());
  change.mean_before = mean_of(before);
  change.mean_after = mean_of(after);
  for (double& value : after) value = snapped(value);
  MetricTest test = tested(change, [&](double share) {
    std::vector<double> limits = before;
    for (double& limit : limits) limit = raised(limit, share);
    return rank_sum_test(limits, after);
  });
  test.is_large = worsening_of(change.worse, move_of(change, change.mean_before, change.mean_after)) > 0;
  return test;
}

// If no pair can be compared, the means are of the others, and decide nothing.
MetricChange counted_over(MetricChange change, const MetricColumn& column, const std::vector<std::string>& names) {
  change.is_comparable = !column.pairs.empty();
  const ValuePairs& shown = change.is_comparable ? column.pairs : column.unlike_pairs;
  change.levels_before = change.levels_after = static_cast<int>(shown.size());
  std::tie(change.mean_before, change.mean_after) = means_of(shown);
  std::pair<bool, double> worst{false, 0};
  for (const MetricPair& pair : column.pairs) {
    const int move = move_of(change, pair.before, pair.after);
    change.rises += move > 0 ? 1 : 0;
    change.falls += move < 0 ? 1 : 0;
    const std::pair harm(worsening_of(change.worse, move) > 0, worsening_of(change.worse, growth_of(pair)));
    if (harm <= worst) continue;
    worst = harm;
    change.worst_level = names[pair.level];
    change.worst_before = pair.before;
    change.worst_after = pair.after;
  }
  return change;
}

// Whether levels moved in `direction`, 1 or -1, in a way that the moves the other way cannot explain. The same seed
// gives the same count, so that is real however few the levels.
bool has_plainly_moved(const MetricChange& change, const ValuePairs& pairs, int direction, int scatter) {
  int moves = 0;
  int wavers = 0;
  double farthest = 0;
  double widest_waver = 0;
  std::vector<double> opposite;
  for (const MetricPair& pair : pairs) {
    const int move = direction * move_of(change, pair.before, pair.after);
    const double growth = direction * growth_of(pair);
    if (move > 0) {
      ++moves;
      farthest = std::max(farthest, growth);
    } else if (move < 0) {
      opposite.push_back(-growth);
    } else if (growth < 0) {
      ++wavers;
      widest_waver = std::max(widest_waver, -growth);
    }
  }
  if (moves == 0) return false;
  if (moves >= rises_per_fall * std::max(static_cast<int>(opposite.size()), scatter) &&
      (moves >= rises_per_fall * wavers || farthest > rise_per_waver * widest_waver))
    return true;
  std::ranges::sort(opposite, std::greater());
  opposite.resize(telling_improvement);
  return snapped(farthest) >= snapped(std::max(std::log(least_jump), 2 * opposite.back()));
}

// Whether one level has risen far beyond how the others have moved either way. If they have not moved, it may be
// a rare room that has gone to another seed.
bool has_outlier(const ValuePairs& pairs, const MetricChange& change) {
  std::vector<double> moves;
  double farthest = 0;
  for (const MetricPair& pair : pairs) {
    moves.push_back(std::abs(growth_of(pair)));
    if (move_of(change, pair.before, pair.after) > 0) farthest = std::max(farthest, growth_of(pair));
  }
  std::ranges::sort(moves, std::greater());
  moves.resize(telling_improvement, infinity);
  return moves.back() > 0 && farthest >= std::max(std::log(least_outlier), outlier_per_move * moves.back());
}

// `scatter` is the most levels in which one headline cost rose while it fell in as many others.
MetricTest paired_test(MetricChange change, const MetricColumn& column, const std::vector<std::string>& names,
                       int scatter, bool are_other_levels) {
  const ValuePairs& pairs = column.pairs;
  const bool is_dealt_anew = are_other_levels || (scatter >= least_scattered_levels &&
                                                  scatter >= least_scattered_share * static_cast<double>(pairs.size()));
  change = counted_over(is_dealt_anew ? for_unrelated_levels(change) : change, column, names);
  MetricTest test = tested(change, [&](double share) {
    std::vector<double> differences;
    for (const MetricPair& pair : pairs) differences.push_back(snapped(pair.after - raised(pair.before, share)));
    return signed_rank_test(differences);
  });
  // Levels that stayed as they were must not water down a rise in the others.
  ValuePairs telling = pairs;
  if (!is_dealt_anew) std::erase_if(telling, [](const MetricPair& pair) { return pair.before == pair.after; });
  const auto [before, after] = means_of(telling);
  test.is_large = worsening_of(change.worse, move_of(change, before, after)) > 0;
  if (change.is_noisy || change.needs_test) return test;
  if (is_dealt_anew) {
    test.plainly_rose = has_outlier(pairs, change);
    return test;
  }
  test.plainly_rose = has_plainly_moved(change, pairs, 1, scatter);
  test.plainly_fell = has_plainly_moved(change, pairs, -1, scatter);
  return test;
}

}  // namespace

void MetricSamples::add_old(const LevelOutcome& outcome) {
  ++old_levels_;
  for_each_value(outcome, [&](const std::string& name, double value) { columns_[name].old.push_back(value); });
}

void MetricSamples::add_unpaired(const LevelOutcome& outcome) {
  for_each_value(outcome, [&](const std::string& name, double value) {
    columns_[name].unpaired.push_back(value);
    columns_[name].is_in_new = true;
  });
}

void MetricSamples::add_pair(const LevelOutcome& before, const LevelOutcome& after, bool is_alike, bool is_dealt_anew) {
  pairs_dealt_anew_ += is_dealt_anew ? 1 : 0;
  std::map<std::string, double> old;
  for_each_value(before, [&](const std::string& name, double value) { old[name] = value; });
  for_each_value(after, [&](const std::string& name, double value) {
    MetricColumn& column = columns_[name];
    column.is_in_new = true;
    column.last_paired = value;
    if (old.contains(name))
      (is_alike ? column.pairs : column.unlike_pairs)
          .push_back({old[name], value, static_cast<int>(pair_names_.size())});
  });
  pair_names_.push_back(after.name);
}

double MetricSamples::passes_for(const std::string& metric) const {
  const auto found = columns_.find(metric.substr(0, metric.rfind('.') + 1) + "passes");
  return found == columns_.end() ? 1 : std::max(1.0, found->second.last_paired);
}

std::vector<MetricTest> MetricSamples::tests(const Policy& policy, bool has_defaults) const {
  // Then budget.NAME only repeats the first device, which need not be the same one on both sides.
  const bool is_by_device = std::ranges::any_of(columns_, [](const auto& entry) {
    return !device_of(entry.first).empty() && !entry.second.old.empty() && entry.second.is_in_new;
  });
  int scatter = 0;
  for (const auto& [name, column] : columns_) {
    const MetricChange plain = change_under_rules(name, {}, true, passes_for(name));
    if (!plain.is_headline) continue;
    const MetricChange change = counted_over(plain, column, pair_names_);
    scatter = std::max(scatter, std::min(change.rises, change.falls));
  }
  std::vector<MetricTest> tests;
  for (const auto& [name, column] : columns_) {
    const MetricChange change = change_under_rules(name, policy, has_defaults, passes_for(name));
    if (is_by_device && name.starts_with(budget_prefix) && change.device.empty()) continue;
    if (!column.pairs.empty() || !column.unlike_pairs.empty())
      tests.push_back(
          paired_test(change, column, pair_names_, scatter, 2 * pairs_dealt_anew_ > std::ssize(pair_names_)));
    if (!column.old.empty() && !column.unpaired.empty())
      tests.push_back(unpaired_test(for_unrelated_levels(change), column.old, column.unpaired));
  }
  // The route's figures are many, and would push a device's worst views out of sight.
  std::ranges::stable_sort(tests, {},
                           [](const MetricTest& test) { return matches_pattern("budget.route_*", test.change.name); });
  return tests;
}

std::vector<std::string> MetricSamples::lost(const Policy& policy, bool has_defaults) const {
  std::vector<std::string> metrics;
  for (const auto& [name, column] : columns_) {
    if (!column.is_in_new && 2 * std::ssize(column.old) >= old_levels_ &&
        change_under_rules(name, policy, has_defaults).worse != WorseWhen::Never)
      metrics.push_back(name);
  }
  return metrics;
}

std::vector<std::string> MetricSamples::unused_rules(const Policy& policy) const {
  std::vector<std::string> patterns;
  for (const MetricRule& rule : policy.rules) {
    if (std::ranges::none_of(columns_, [&](const auto& entry) { return matches_pattern(rule.metric, entry.first); }))
      patterns.push_back(rule.metric);
  }
  return patterns;
}

ChangeKind kind_of(const MetricTest& test, bool is_tested_worse, bool is_tested_different) {
  const MetricChange& change = test.change;
  const bool is_plainly_worse = (test.plainly_rose && change.worse != WorseWhen::Lower) ||
                                (test.plainly_fell && change.worse != WorseWhen::Higher);
  if (change.worse != WorseWhen::Never && ((is_tested_worse && test.is_large) || is_plainly_worse))
    return ChangeKind::Worse;
  // Ranks and counts can go against the means, and "better" must not stand beside a mean that is worse.
  const bool rose =
      (test.plainly_rose || (is_tested_different && test.has_risen)) && change.mean_after > change.mean_before;
  const bool fell =
      (test.plainly_fell || (is_tested_different && !test.has_risen)) && change.mean_after < change.mean_before;
  if ((change.worse == WorseWhen::Higher && fell) || (change.worse == WorseWhen::Lower && rose))
    return ChangeKind::Better;
  const bool differs =
      change.is_paired && !change.is_noisy && (!change.worst_level.empty() || change.mean_before != change.mean_after);
  return differs || is_tested_different ? ChangeKind::Changed : ChangeKind::Same;
}

}  // namespace levelproof
