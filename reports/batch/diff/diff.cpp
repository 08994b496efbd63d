#include "reports/batch/diff/diff.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "metrics/statistics/significance.h"
#include "reports/batch/diff/tally.h"
#include "reports/batch/diff/words.h"

namespace levelproof {
namespace {

constexpr std::size_t max_named_metrics = 5;

template <typename Key>
int count_in(const std::map<Key, int>& counts, const Key& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

std::string some_levels(const LevelCount& levels) {
  return levels.count == 1 ? "level " + levels.first : fmt::format("{} levels, such as {}", levels.count, levels.first);
}

CauseExample with_command(CauseExample example, const OutcomeSource& source) {
  if (!example.level.empty() && source.command) example.command = source.command(example.level);
  return example;
}

void add_causes(const DiffTally& tally, const OutcomeSource& after, Comparison& comparison) {
  for (const auto& [id, cause] : tally.causes)
    comparison.causes.push_back(
        {id.second, id.first, cause.findings, cause.new_levels, with_command(cause.example, after)});
  std::ranges::stable_sort(comparison.causes, std::greater(),
                           [](const CauseChange& cause) { return std::pair(cause.severity, cause.new_levels); });
  std::ranges::stable_sort(comparison.findings, std::greater(),
                           [](const FindingChange& change) { return change.finding.severity; });
}

void add_rates(const DiffTally& tally, const OutcomeSource& after, Comparison& comparison) {
  if (tally.old.levels == 0 || tally.unpaired.levels == 0) return;
  std::set<CauseId> causes;
  for (const SideTally* side : {&tally.old, &tally.unpaired}) {
    for (const auto& entry : side->causes) causes.insert(entry.first);
  }
  for (const CauseId& id : causes) {
    RateChange rate{id.second, id.first, count_in(tally.old.causes, id), count_in(tally.unpaired.causes, id)};
    if (rate.after > 0) rate.example = with_command(tally.unpaired_examples.at(id), after);
    comparison.rates.push_back(rate);
  }
  std::ranges::stable_sort(comparison.rates, std::greater(),
                           [](const RateChange& rate) { return std::pair(rate.severity, rate.after); });
}

// Tests that are corrected together.
class TestFamily {
 public:
  void add(double p, Significance& result) {
    chances_.push_back(p);
    results_.push_back(&result);
  }

  void correct() const {
    const std::vector<double> adjusted = holm_adjusted(chances_);
    for (std::size_t i = 0; i < results_.size(); ++i) *results_[i] = {chances_[i], adjusted[i]};
  }

  [[nodiscard]] int size() const { return static_cast<int>(results_.size()); }

 private:
  std::vector<double> chances_;
  std::vector<Significance*> results_;
};

// The tests that can fail the comparison are one family. Those of any change at all are another, so that reporting
// more metrics does not blunt the gate.
void run_tests(std::vector<MetricTest> tests, Comparison& comparison) {
  TestFamily gating;
  TestFamily reporting;
  std::vector<Significance> differences(tests.size() + comparison.rates.size());
  auto difference = differences.begin();
  for (MetricTest& test : tests) {
    reporting.add(test.p_either, *difference++);
    if (test.change.worse != WorseWhen::Never) gating.add(test.p_worse, test.change.significance);
  }
  const int old_levels = comparison.paired + comparison.only_old;
  for (RateChange& rate : comparison.rates) {
    const PValues tails = fisher_test(rate.before, old_levels, rate.after, comparison.only_new);
    reporting.add(tails.either(), *difference++);
    if (rate.severity == Severity::Error) gating.add(tails.higher, rate.significance);
  }
  gating.correct();
  reporting.correct();
  comparison.tests = gating.size();

  const auto holds = [&](const Significance& test) { return test.adjusted <= comparison.alpha; };
  difference = differences.begin();
  for (MetricTest& test : tests) {
    const Significance& any = *difference++;
    MetricChange& change = test.change;
    change.kind = kind_of(test, holds(change.significance), holds(any));
    if (change.worse == WorseWhen::Never || change.kind == ChangeKind::Better) change.significance = any;
    comparison.metrics.push_back(change);
  }
  for (RateChange& rate : comparison.rates) {
    const Significance& any = *difference++;
    const bool has_fallen = 1.0 * rate.after * old_levels < 1.0 * rate.before * comparison.only_new;
    if (holds(any)) rate.kind = has_fallen ? ChangeKind::Better : ChangeKind::Changed;
    if (holds(rate.significance)) rate.kind = ChangeKind::Worse;
    if (rate.severity != Severity::Error || rate.kind == ChangeKind::Better) rate.significance = any;
  }
}

std::string regression_of(const MetricChange& change, double alpha) {
  std::string text = fmt::format("{} went from {} to {} ({})", change.name, format_number(change.mean_before),
                                 format_number(change.mean_after), change_in_percent(change));
  if (change.is_paired && change.levels_after > 1) {
    text += fmt::format(" on average: up in {} and down in {} of {} levels", change.rises, change.falls,
                        change.levels_after);
    if (!change.worst_level.empty())
      text += fmt::format(", most in {} ({} to {})", change.worst_level, format_number(change.worst_before),
                          format_number(change.worst_after));
  }
  if (!change.is_paired) text += " on average, on other seeds";
  if (change.significance.adjusted <= alpha) text += "; p = " + chance_text(change.significance.adjusted);
  if (change.tolerance > 0) text += fmt::format("; the tolerance is {}%", format_number(100 * change.tolerance));
  return change.allowance > 0 ? fmt::format("{}, and at least {}", text, format_number(change.allowance)) : text;
}

void add_regressions(Comparison& comparison) {
  std::vector<std::string>& regressions = comparison.regressions;
  for (const CauseChange& cause : comparison.causes) {
    if (cause.severity != Severity::Error || cause.new_levels == 0) continue;
    regressions.push_back(fmt::format("{} is new in {}: {}", cause.key,
                                      some_levels({cause.new_levels, cause.example.level}), cause.example.message));
  }
  for (const RateChange& rate : comparison.rates) {
    if (rate.kind != ChangeKind::Worse) continue;
    regressions.push_back(fmt::format("{}: in {} of {} levels, up from {} of {}; p = {}", rate.key, rate.after,
                                      comparison.only_new, rate.before, comparison.paired + comparison.only_old,
                                      chance_text(rate.significance.adjusted)));
  }
  for (const MetricChange& change : comparison.metrics) {
    if (change.kind == ChangeKind::Worse) regressions.push_back(regression_of(change, comparison.alpha));
  }
}

void add_problems_of_pairs(const DiffTally& tally, Comparison& comparison) {
  std::vector<std::string>& problems = comparison.problems;
  for (const auto& [check, levels] : tally.lost_checks)
    problems.push_back(fmt::format("the {} check no longer runs or decides in {}", check, some_levels(levels)));
  for (const auto& [code, levels] : tally.new_doubts)
    problems.push_back(fmt::format("there is a new doubt ({}) in {}", code, some_levels(levels)));
  if (tally.unchecked.count > 0)
    problems.push_back("an old error was neither found again nor ruled out in " + some_levels(tally.unchecked));
  if (tally.outdated.count > 0) {
    problems.push_back(
        fmt::format("the old side is from levelproof 0.1.0, which does not tell whether the obstacle is "
                    "the same in {}; make it again with this version",
                    some_levels(tally.outdated)));
  }
  // Even a rise in every pair has the chance 2^-pairs.
  for (const MetricChange& change : comparison.metrics) {
    if (change.is_noisy && change.is_paired && change.worse != WorseWhen::Never &&
        std::ldexp(comparison.tests, -change.levels_after) > comparison.alpha)
      problems.push_back(fmt::format("{} is noisy, and no test can show a change in {}", change.name,
                                     counted(change.levels_after, "pair")));
  }
}

// Other seeds give other doubts by chance, so a problem needs a significant test, or something that one side lacks.
void add_problems_of_unpaired(const DiffTally& tally, OldRole role, Comparison& comparison) {
  const SideTally& old = tally.old;
  const SideTally& now = tally.unpaired;
  if (old.levels == 0 || now.levels == 0) return;
  const double alpha =
      comparison.alpha / static_cast<double>(std::max<std::size_t>(1, old.decided.size() + now.doubts.size()));
  for (const auto& [check, before] : old.decided) {
    const int after = count_in(now.decided, check);
    const bool is_gone = after == 0 && 2 * before >= old.levels && comparison.paired == 0;
    if (!is_gone && fisher_test(before, old.levels, after, now.levels).lower > alpha) continue;
    comparison.problems.push_back(fmt::format("the {} check decided in {} of {} levels, down from {} of {}", check,
                                              after, now.levels, before, old.levels));
  }
  for (const auto& [code, after] : now.doubts) {
    const int before = count_in(old.doubts, code);
    const bool is_new = (before == 0 && role == OldRole::Baseline) ||
                        fisher_test(before, old.levels, after, now.levels).higher <= alpha;
    (is_new ? comparison.problems : comparison.notes)
        .push_back(fmt::format("there is a doubt ({}) in {} of {} levels, against {} of {} before", code, after,
                               now.levels, before, old.levels));
  }
  // This is the chance that every new level is worse than every old one.
  if (fisher_test(0, old.levels, now.levels, now.levels).higher * std::max(1, comparison.tests) > comparison.alpha) {
    (comparison.paired == 0 ? comparison.problems : comparison.notes)
        .push_back(fmt::format("no test can show a change between {} and {} on other seeds",
                               counted(old.levels, "old level"), counted(now.levels, "new one")));
  }
}

void add_gaps(const DiffTally& tally, const std::vector<std::string>& lost_metrics, Comparison& comparison) {
  std::vector<std::string>& problems = comparison.problems;
  if (tally.missing_old.count > 0) problems.push_back("the old batch lacks " + some_levels(tally.missing_old));
  if (tally.missing_new.count > 0) problems.push_back("the new batch lacks " + some_levels(tally.missing_new));
  const bool shares_check = std::ranges::any_of(
      tally.unpaired.decided, [&](const auto& entry) { return tally.old.decided.contains(entry.first); });
  if (tally.comparable.count == 0 && !shares_check)
    problems.emplace_back("no check decided on both sides, so nothing was compared");
  if (lost_metrics.empty()) return;
  const std::size_t named = std::min(lost_metrics.size(), max_named_metrics);
  problems.push_back(
      fmt::format("no longer measured: {}{}", fmt::join(lost_metrics.begin(), lost_metrics.begin() + named, ", "),
                  named < lost_metrics.size() ? fmt::format(" and {} more", lost_metrics.size() - named) : ""));
}

void add_notes(const DiffTally& tally, const Policy& policy, OldRole role, Comparison& comparison) {
  std::vector<std::string>& notes = comparison.notes;
  if (comparison.only_old > 0 && comparison.only_new == 0)
    notes.push_back(fmt::format("{} had no new one to be compared with", counted(comparison.only_old, "old level")));
  if (tally.unlike.count > 0) {
    notes.push_back(
        fmt::format("the errors of reach differ in {}; other ground is measured there, so its metrics fail nothing",
                    some_levels(tally.unlike)));
  }
  if (tally.still_undecided.count > 0)
    notes.push_back("the old doubts remain in " + some_levels(tally.still_undecided));
  for (const RateChange& rate : comparison.rates) {
    if (role == OldRole::Baseline || rate.severity != Severity::Error || rate.before > 0 ||
        rate.kind == ChangeKind::Worse || rate.key == any_error_key)
      continue;
    notes.push_back(fmt::format("{} is in {} and in no old one, which on other seeds may be chance", rate.key,
                                counted(rate.after, "new level")));
  }
  for (const std::string& pattern : tally.metrics.unused_rules(policy))
    notes.push_back(fmt::format("the rule for {} names no metric of these levels", pattern));
  for (const Waiver& waiver : policy.waivers) {
    if (waiver.expires < policy.today)
      notes.push_back(fmt::format("a waiver expired on {}: {}", waiver.expires, waiver.reason));
  }
}

}  // namespace

Comparison comparison_of(const OutcomeSource& before, const OutcomeSource& after, const Policy& policy, OldRole role) {
  const DiffTally tally = diff_tally_of(before, after, policy, role);
  Comparison comparison = tally.comparison;
  comparison.old_title = before.title;
  comparison.new_title = after.title;
  comparison.alpha = policy.alpha;
  add_causes(tally, after, comparison);
  add_rates(tally, after, comparison);
  // A single level grows with each edit, so only its device's limits apply, unless the policy sets a tolerance.
  const bool has_defaults = role != OldRole::Baseline || !after.is_report || policy.tolerance.value_or(0) > 0;
  run_tests(tally.metrics.tests(policy, has_defaults), comparison);

  add_regressions(comparison);
  add_gaps(tally, tally.metrics.lost(policy, has_defaults), comparison);
  add_problems_of_pairs(tally, comparison);
  add_problems_of_unpaired(tally, role, comparison);
  add_notes(tally, policy, role, comparison);
  comparison.verdict = comparison.problems.empty() ? Verdict::Pass : Verdict::Inconclusive;
  if (!comparison.regressions.empty()) comparison.verdict = Verdict::Fail;
  return comparison;
}

}  // namespace levelproof
