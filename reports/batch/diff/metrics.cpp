#include "reports/batch/diff/metrics.h"

#include <numeric>

#include "metrics/statistics/significance.h"

namespace levelproof {
namespace {

constexpr std::string_view timing_prefix = "timing.";
constexpr std::string_view budget_prefix = "budget.";
// What a level costs on a device. Any other metric has no better or worse until a rule says so.
constexpr std::array<std::string_view, 7> cost_metrics{"budget.worst_*",
                                                       "budget.route_*",
                                                       "budget.mesh_memory_mb",
                                                       "budget.texture_memory_mb",
                                                       "budget.lightmap_memory_mb",
                                                       "lighting.atlases",
                                                       "lighting.atlas_memory_mb"};
// A generator that only reshuffles its levels has as many falls as rises, so one must outnumber the other by this.
constexpr int rises_per_fall = 10;
constexpr double finest_parts = 1e9;

// Equal differences must stay equal, to be ranked as ties, and a value on the edge of its tolerance must be within it.
double snapped(double value) { return std::round(value * finest_parts) / finest_parts; }

double raised(double value, double share) { return snapped(value + share * std::abs(value)); }

template <typename Visit>
void for_each_value(const LevelOutcome& outcome, const Visit& visit) {
  for (const auto& [name, value] : outcome.metrics) visit(name, value);
  for (const auto& [name, value] : outcome.timing) visit(std::string(timing_prefix) + name, value);
}

// The DEVICE of budget.DEVICE.NAME. A device's name may contain dots.
std::string device_of(const std::string& metric) {
  const std::size_t dot = metric.rfind('.');
  return metric.starts_with(budget_prefix) && dot > budget_prefix.size()
             ? metric.substr(budget_prefix.size(), dot - budget_prefix.size())
             : "";
}

bool matches_pattern(std::string_view pattern, const std::string& metric) {
  // A time on the host must be asked for by name.
  if (metric.starts_with(timing_prefix) && !pattern.starts_with(timing_prefix)) return false;
  const auto fits = [&](const std::string& name) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  };
  return fits(metric) ||
         (!device_of(metric).empty() && fits(std::string(budget_prefix) + metric.substr(metric.rfind('.') + 1)));
}

// A whole name beats a pattern, and a longer one a shorter one.
MetricChange change_under_rules(const std::string& metric, const Policy& policy, bool has_defaults) {
  std::vector<MetricRule> rules;
  std::ranges::copy_if(policy.rules, std::back_inserter(rules),
                       [&](const MetricRule& rule) { return matches_pattern(rule.metric, metric); });
  std::ranges::stable_sort(
      rules, {}, [](const MetricRule& rule) { return std::pair(!rule.metric.ends_with('*'), rule.metric.size()); });
  MetricChange change{.name = metric,
                      .device = device_of(metric),
                      .is_noisy = metric.starts_with(timing_prefix),
                      .tolerance = policy.tolerance};
  const bool is_cost =
      std::ranges::any_of(cost_metrics, [&](std::string_view pattern) { return matches_pattern(pattern, metric); });
  if (is_cost && (has_defaults || !rules.empty())) change.worse = WorseWhen::Higher;
  for (const MetricRule& rule : rules) {
    change.worse = rule.worse.value_or(change.worse);
    change.tolerance = rule.tolerance.value_or(change.tolerance);
  }
  return change;
}

// `compare(share)` tests the new values against the old ones raised by that share.
template <typename Test>
MetricTest tested(const MetricChange& change, const Test& compare) {
  const PValues plain = compare(0.0);
  MetricTest test{.change = change, .p_either = plain.either(), .has_risen = plain.higher < plain.lower};
  if (change.worse == WorseWhen::Never) return test;
  const PValues beyond =
      change.tolerance == 0 ? plain : PValues{compare(change.tolerance).higher, compare(-change.tolerance).lower};
  if (change.worse == WorseWhen::Changed) test.p_worse = beyond.either();
  if (change.worse == WorseWhen::Higher) test.p_worse = beyond.higher;
  if (change.worse == WorseWhen::Lower) test.p_worse = beyond.lower;
  return test;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

MetricTest unpaired_test(MetricChange change, const std::vector<double>& before, std::vector<double> after) {
  change.is_paired = false;
  change.levels_before = static_cast<int>(before.size());
  change.levels_after = static_cast<int>(after.size());
  change.mean_before = mean_of(before);
  change.mean_after = mean_of(after);
  for (double& value : after) value = snapped(value);
  return tested(change, [&](double share) {
    std::vector<double> limits = before;
    for (double& limit : limits) limit = raised(limit, share);
    return rank_sum_test(limits, after);
  });
}

double worsening_of(WorseWhen worse, double rise) {
  if (worse == WorseWhen::Higher) return rise;
  return worse == WorseWhen::Lower ? -rise : std::abs(rise);
}

bool outnumbers(int these, int those) { return these > 0 && these >= rises_per_fall * those; }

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

void MetricSamples::add_pair(const LevelOutcome& before, const LevelOutcome& after, bool is_alike) {
  std::map<std::string, double> old;
  for_each_value(before, [&](const std::string& name, double value) { old[name] = value; });
  for_each_value(after, [&](const std::string& name, double value) {
    MetricColumn& column = columns_[name];
    column.is_in_new = true;
    if (old.contains(name)) column.pairs.push_back({old[name], value, static_cast<int>(pair_names_.size()), is_alike});
  });
  pair_names_.push_back(after.name);
}

MetricTest MetricSamples::paired_test(MetricChange change, const std::vector<ValuePair>& pairs) const {
  change.levels_before = change.levels_after = static_cast<int>(pairs.size());
  double worst = 0;
  for (const ValuePair& pair : pairs) {
    change.mean_before += pair.before;
    change.mean_after += pair.after;
    if (!pair.is_alike) continue;
    change.rises += snapped(pair.after) > raised(pair.before, change.tolerance) ? 1 : 0;
    change.falls += snapped(pair.after) < raised(pair.before, -change.tolerance) ? 1 : 0;
    const double harm =
        worsening_of(change.worse, pair.after - pair.before) / std::max(std::abs(pair.before), 1 / finest_parts);
    if (harm <= worst) continue;
    worst = harm;
    change.worst_level = pair_names_[pair.level];
    change.worst_before = pair.before;
    change.worst_after = pair.after;
  }
  change.mean_before /= change.levels_before;
  change.mean_after /= change.levels_after;
  return tested(change, [&](double share) {
    std::vector<double> differences;
    for (const ValuePair& pair : pairs) {
      if (pair.is_alike) differences.push_back(snapped(pair.after - raised(pair.before, share)));
    }
    return signed_rank_test(differences);
  });
}

std::vector<MetricTest> MetricSamples::tests(const Policy& policy, bool has_defaults) const {
  // Then budget.NAME only repeats the first device, which need not be the same one on both sides.
  const bool is_by_device = std::ranges::any_of(columns_, [](const auto& entry) {
    return !device_of(entry.first).empty() && !entry.second.old.empty() && entry.second.is_in_new;
  });
  std::vector<MetricTest> tests;
  for (const auto& [name, column] : columns_) {
    const MetricChange change = change_under_rules(name, policy, has_defaults);
    if (is_by_device && name.starts_with(budget_prefix) && change.device.empty()) continue;
    if (!column.pairs.empty()) tests.push_back(paired_test(change, column.pairs));
    if (!column.old.empty() && !column.unpaired.empty())
      tests.push_back(unpaired_test(change, column.old, column.unpaired));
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
  // The same seed gives the same count, so there any change is real, however few the levels.
  const bool is_exact = change.is_paired && !change.is_noisy;
  const bool rose = is_exact && outnumbers(change.rises, change.falls);
  const bool fell = is_exact && outnumbers(change.falls, change.rises);
  const bool is_worsening = (rose && change.worse != WorseWhen::Lower) || (fell && change.worse != WorseWhen::Higher);
  if (change.worse != WorseWhen::Never && (is_tested_worse || is_worsening)) return ChangeKind::Worse;
  if (change.worse == WorseWhen::Higher && (fell || (is_tested_different && !test.has_risen)))
    return ChangeKind::Better;
  if (change.worse == WorseWhen::Lower && (rose || (is_tested_different && test.has_risen))) return ChangeKind::Better;
  const bool differs = is_exact && (!change.worst_level.empty() || change.rises + change.falls > 0 ||
                                    change.mean_before != change.mean_after);
  return differs || is_tested_different ? ChangeKind::Changed : ChangeKind::Same;
}

}  // namespace levelproof
