// Writes a batch's results as JUnit XML, with one suite for the whole batch and one for each level.
#include <fmt/core.h>

#include "reports/batch/summary/words.h"
#include "reports/text/junit.h"

namespace levelproof {
namespace {

constexpr std::size_t junit_error_lines = 100;
// The case for failures that belong to no check: those of the generator, the level's file and the processes.
constexpr std::string_view level_case = "level";

// The first outcome that is set is kept.
void set_outcome(JunitCase& result, JunitOutcome outcome, std::string_view type, std::string_view message) {
  if (result.outcome != JunitOutcome::Passed) return;
  result.outcome = outcome;
  result.type = type;
  result.message = message;
}

// The case of one check. An empty name gives the case for what belongs to no check.
JunitCase case_of(const LevelOutcome& level, const std::string& check, const Policy& policy, LevelStatus status) {
  JunitCase result{.name = check.empty() ? std::string(level_case) : check};
  if (const auto time = level.timing.find(check + "_s"); time != level.timing.end()) result.time = time->second;
  const auto belongs = [&](const LevelFinding& finding) {
    return level.checks.contains(finding.check) ? finding.check == check : check.empty();
  };
  const bool has_crashed = status == LevelStatus::Crashed;
  for (const LevelFinding& finding : level.findings) {
    if (!belongs(finding)) continue;
    const Waiver* waiver = waiver_for(policy, level.name, finding);
    result.details.push_back(fmt::format(
        "{}: {} [{}{}]",
        waiver == nullptr ? std::string(name_of(finding.severity))
                          : fmt::format("waived until {} ({})", waiver->expires, waiver->reason),
        finding.message, finding.code, finding.fingerprint.empty() ? "" : ", fingerprint " + finding.fingerprint));
    if (waiver == nullptr && finding.severity == Severity::Error && (has_crashed || status == LevelStatus::Failed))
      set_outcome(result, has_crashed ? JunitOutcome::Error : JunitOutcome::Failure, finding.code, finding.message);
  }
  for (const LevelFinding& doubt : level.doubts) {
    if (!belongs(doubt)) continue;
    result.details.push_back("inconclusive: " + doubt.message);
    if (status != LevelStatus::Passed) set_outcome(result, JunitOutcome::Error, doubt.code, doubt.message);
  }
  return result;
}

bool is_red(const JunitCase& one) { return one.outcome == JunitOutcome::Failure || one.outcome == JunitOutcome::Error; }

std::vector<JunitCase> cases_of(const LevelOutcome& level, const Policy& policy) {
  const LevelStatus status = status_under(policy, level);
  std::vector<JunitCase> cases{case_of(level, "", policy, status)};
  for (const auto& [check, verdict] : level.checks) {
    JunitCase& one = cases.emplace_back(case_of(level, check, policy, status));
    if (verdict == Verdict::Inconclusive) set_outcome(one, JunitOutcome::Error, name_of(verdict), name_of(verdict));
    if (verdict == Verdict::NotChecked) set_outcome(one, JunitOutcome::Skipped, "", "not checked");
  }
  JunitCase& whole = cases.front();
  // This happens when nothing was checked at all, or a crash is waived. Skips alone would look green.
  if (status != LevelStatus::Passed && std::ranges::none_of(cases, is_red))
    set_outcome(whole, JunitOutcome::Error, name_of(status), "the level was not shown to pass");
  if (!level.standard_error.empty()) whole.details.emplace_back("standard error:");
  for (const std::string& line : error_lines(level.standard_error, junit_error_lines))
    whole.details.push_back("  " + line);
  return cases;
}

JunitSuite level_suite(const OutcomeSource& source, int index, const Policy& policy) {
  JunitSuite suite{.name = source.names[index]};
  if (const std::optional<LevelOutcome> level = source.read(index)) {
    suite.cases = cases_of(*level, policy);
  } else {
    suite.cases = {{.name = std::string(level_case),
                    .outcome = JunitOutcome::Error,
                    .type = "missing",
                    .message = "the batch has no result for this level"}};
  }
  for (JunitCase& one : suite.cases) {
    // The command comes first, because a long list is truncated.
    if (is_red(one) && source.command)
      one.details.insert(one.details.begin(), "command: " + source.command(suite.name));
  }
  return suite;
}

JunitSuite batch_suite(const BatchSummary& summary) {
  JunitSuite suite{.name = "whole batch"};
  JunitCase& complete = suite.cases.emplace_back(JunitCase{.name = "complete", .details = summary.problems});
  if (!summary.problems.empty()) set_outcome(complete, JunitOutcome::Error, "incomplete", summary.problems.front());
  // One metric may have several gates.
  std::map<std::string, int> uses;
  for (const GateResult& gate : summary.gates) {
    const int use = ++uses[gate.name];
    JunitCase& one = suite.cases.emplace_back(
        JunitCase{.name = fmt::format("gate {}{}", gate.name, use > 1 ? fmt::format(" ({})", use) : ""),
                  .details = {gate.message}});
    if (gate.verdict == Verdict::Fail) set_outcome(one, JunitOutcome::Failure, "gate", gate.message);
    if (gate.verdict == Verdict::NotChecked) set_outcome(one, JunitOutcome::Skipped, "", gate.message);
    if (gate.verdict == Verdict::Inconclusive) set_outcome(one, JunitOutcome::Error, "inconclusive", gate.message);
  }
  return suite;
}

}  // namespace

void write_batch_junit(std::ostream& stream, const BatchSummary& summary, const OutcomeSource& source,
                       const Policy& policy) {
  write_junit(stream, [&](const auto& use) {
    use(batch_suite(summary));
    for (int i = 0; i < std::ssize(source.names); ++i) use(level_suite(source, i, policy));
  });
}

}  // namespace levelproof
