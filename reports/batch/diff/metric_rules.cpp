#include "reports/batch/diff/metric_rules.h"

namespace levelproof {
namespace {

struct HeadlineCost {
  std::string_view metric;
  double tolerance;  // a share of the old value
  double one_prop;   // what one small prop adds, which in a small level is more than any sensible share
  bool is_per_pass;
  bool can_jump = false;  // in one level, for a small edit
};

// These are gated by default. After any edit the search for the worst view takes another course, which can move its
// result by nearly the tolerance. The median view of the route varies little between levels, so it shows a general
// rise on far fewer seeds than the worst view does. But where half of the route sees far more than the other half, it
// jumps between the two.
constexpr std::array<HeadlineCost, 6> headline_costs{{{"budget.worst_draw_calls", 0.04, 1, true},
                                                      {"budget.route_draw_calls_median", 0.04, 1, true, true},
                                                      {"budget.worst_triangles", 0.1, 1000, true},
                                                      {"budget.worst_frame_ms", 0.04, 0.2, false},
                                                      {"budget.mesh_memory_mb", 0.1, 0.1, false},
                                                      {"budget.texture_memory_mb", 0.1, 6, false}}};

// These are worse when higher, once a rule names them. Any other metric needs a rule that gives its direction.
constexpr std::array<std::string_view, 7> cost_metrics{"budget.worst_*",
                                                       "budget.route_*",
                                                       "budget.mesh_memory_mb",
                                                       "budget.texture_memory_mb",
                                                       "budget.lightmap_memory_mb",
                                                       "lighting.atlases",
                                                       "lighting.atlas_memory_mb"};

}  // namespace

// A device's name may contain dots.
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
MetricChange change_under_rules(const std::string& metric, const Policy& policy, bool has_defaults, double passes) {
  const auto matches = [&](std::string_view pattern) { return matches_pattern(pattern, metric); };
  std::vector<MetricRule> rules;
  std::ranges::copy_if(policy.rules, std::back_inserter(rules), matches, &MetricRule::metric);
  std::ranges::stable_sort(
      rules, {}, [](const MetricRule& rule) { return std::pair(!rule.metric.ends_with('*'), rule.metric.size()); });
  const auto* const headline = std::ranges::find_if(headline_costs, matches, &HeadlineCost::metric);
  MetricChange change{.name = metric,
                      .device = device_of(metric),
                      .is_noisy = metric.starts_with(timing_prefix),
                      .is_headline = headline != headline_costs.end()};
  if (rules.empty() ? change.is_headline && has_defaults : std::ranges::any_of(cost_metrics, matches))
    change.worse = WorseWhen::Higher;
  std::optional<double> tolerance = policy.tolerance;
  for (const MetricRule& rule : rules) {
    change.worse = rule.worse.value_or(change.worse);
    if (rule.tolerance) tolerance = rule.tolerance;
  }
  change.is_tolerance_given = tolerance.has_value();
  change.needs_test = change.is_headline && headline->can_jump && !change.is_tolerance_given;
  change.tolerance = tolerance.value_or(change.is_headline ? headline->tolerance : 0);
  if (change.is_headline && change.tolerance > 0)
    change.allowance = headline->one_prop * (headline->is_per_pass ? passes : 1);
  return change;
}

}  // namespace levelproof
