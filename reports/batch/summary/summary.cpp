#include "reports/batch/summary/summary.h"

#include <fmt/format.h>

#include "core/text.h"
#include "reports/batch/sketch.h"
#include "reports/batch/summary/causes.h"
#include "reports/batch/summary/distribution.h"

namespace levelproof {
namespace {

constexpr std::size_t max_missing_named = 10;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

bool has_unwaived_error(const Policy& policy, const LevelOutcome& outcome) {
  return std::ranges::any_of(outcome.findings, [&](const LevelFinding& finding) {
    return finding.severity == Severity::Error && waiver_for(policy, outcome.name, finding) == nullptr;
  });
}

struct FindingTallies {
  CauseTally causes;
  CauseTally warnings;
  CauseTally undecided;
  CauseTally waived;

  void add(const LevelOutcome& outcome, const Policy& policy) {
    for (const LevelFinding* cause : causes_in(outcome, policy)) causes.add(outcome, *cause);
    for (const LevelFinding& finding : outcome.findings) {
      if (const Waiver* waiver = waiver_for(policy, outcome.name, finding)) {
        waived.add(outcome, finding, waiver);
      } else if (finding.severity == Severity::Warning) {
        warnings.add(outcome, finding);
      }
    }
    if (outcome.status == LevelStatus::Crashed) return;
    for (const LevelFinding& doubt : outcome.doubts) undecided.add(outcome, doubt);
  }
};

void add_row(const LevelOutcome& outcome, LevelStatus status, LevelTable& table) {
  for (const auto& [name, value] : outcome.metrics) {
    std::vector<double>& column = table.metrics[name];
    column.resize(table.names.size(), no_value);
    column.push_back(value);
  }
  table.names.push_back(outcome.name);
  table.statuses.push_back(status);
}

void count_level(const LevelOutcome& outcome, const Policy& policy, BatchSummary& summary) {
  const LevelStatus status = status_under(policy, outcome);
  ++*std::array{&summary.passed, &summary.failed, &summary.inconclusive, &summary.crashed}.at(
      static_cast<std::size_t>(status));
  if (has_unwaived_error(policy, outcome)) ++summary.failing;
  if (status == LevelStatus::Crashed && outcome.doubts.empty() && !has_unwaived_error(policy, outcome))
    ++summary.waived_crashes;
  for (const auto& [check, verdict] : outcome.checks) ++summary.checks[check][verdict];
  for (const auto& [name, seconds] : outcome.timing) summary.timing[name] += seconds;
  add_row(outcome, status, summary.table);
}

void describe_levels(const std::vector<Sketch>& sketches, BatchSummary& summary) {
  for (auto& [name, column] : summary.table.metrics) {
    column.resize(summary.table.names.size(), no_value);
    summary.metrics[name] = distribution_of(column);
  }
  summary.outliers = outliers_in(summary.table, summary.metrics);
  for (const std::vector<int>& rows : near_duplicates_among(sketches)) {
    std::vector<std::string>& group = summary.near_duplicates.emplace_back();
    for (const int row : rows) group.push_back(summary.table.names[row]);
  }
}

void drop_used(std::vector<Waiver>& unused, const LevelOutcome& outcome) {
  for (const LevelFinding& finding : outcome.findings)
    std::erase_if(unused, [&](const Waiver& waiver) { return covers(waiver, outcome.name, finding); });
}

std::vector<std::string> notes_on(const Policy& policy, const std::vector<Waiver>& unused) {
  std::vector<std::string> notes;
  for (const Waiver& waiver : unused) {
    if (waiver.expires >= policy.today)
      notes.push_back(fmt::format("the waiver \"{}\" matches no finding of this batch", waiver.reason));
  }
  for (const Waiver& waiver : policy.waivers) {
    if (waiver.expires < policy.today)
      notes.push_back(fmt::format("the waiver \"{}\" expired on {}", waiver.reason, waiver.expires));
  }
  return notes;
}

}  // namespace

LevelStatus status_under(const Policy& policy, const LevelOutcome& outcome) {
  if (outcome.status != LevelStatus::Failed || has_unwaived_error(policy, outcome)) return outcome.status;
  return outcome.doubts.empty() ? LevelStatus::Passed : LevelStatus::Inconclusive;
}

BatchSummary summary_of(const OutcomeSource& source, const Policy& policy, std::vector<std::string> problems) {
  BatchSummary summary{
      .title = source.title, .levels = static_cast<int>(source.names.size()), .problems = std::move(problems)};
  std::vector<Waiver> unused = policy.waivers;
  FindingTallies tallies;
  std::vector<Sketch> sketches;
  std::vector<std::string> missing;
  for (int i = 0; i < summary.levels; ++i) {
    std::optional<LevelOutcome> outcome = source.read(i);
    if (!outcome) {
      ++summary.missing;
      if (missing.size() < max_missing_named) missing.push_back(source.names[i]);
      continue;
    }
    count_level(*outcome, policy, summary);
    tallies.add(*outcome, policy);
    drop_used(unused, *outcome);
    sketches.push_back(std::move(outcome->sketch));
  }
  summary.notes = notes_on(policy, unused);
  if (summary.missing > 0) {
    summary.problems.push_back(fmt::format("no result for {}: {}{}", counted(summary.missing, "level"),
                                           fmt::join(missing, ", "),
                                           summary.missing > std::ssize(missing) ? ", ..." : ""));
  }
  const int present = summary.levels - summary.missing;
  summary.failure_rate = present > 0 ? static_cast<double>(summary.failing) / present : 0;
  summary.interval = wilson_interval(summary.failing, present, failure_rate_confidence);
  summary.causes = tallies.causes.groups(source);
  summary.warnings = tallies.warnings.groups(source);
  summary.undecided = tallies.undecided.groups(source);
  summary.waived = tallies.waived.groups(source);
  describe_levels(sketches, summary);
  summary.gates = gates_of(summary, policy);
  summary.verdict = verdict_of(summary);
  return summary;
}

}  // namespace levelproof
