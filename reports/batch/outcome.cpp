#include "reports/batch/outcome.h"

namespace levelproof {
namespace {

constexpr double same_obstacle_m = 2;

bool is_key(const Report& report, const std::string& name) {
  return std::ranges::any_of(report.targets,
                             [&](const TargetResult& target) { return target.kind == "key" && target.name == name; });
}

// One obstacle stops several bodies on their way to several targets, and the first such finding stands for them all.
// If it cuts off a key, it is also why doors stay locked.
bool follows_from(const Report& report, const Finding& finding, const Finding& other) {
  if (other.severity != Severity::Error || !finding.cause || !other.cause) return false;
  const bool is_locked = finding.cause->kind == CauseKind::Locked;
  if (is_locked != (other.cause->kind == CauseKind::Locked))
    return is_locked && finding.code == other.code && is_key(report, other.subject);
  return &other < &finding && distance(finding.cause->position, other.cause->position) <= same_obstacle_m;
}

LevelFinding brief_of(const Finding& finding) {
  return {.code = finding.code,
          .severity = finding.severity,
          .check = finding.check,
          .subject = finding.subject,
          .body = finding.body,
          .obstacle = finding.cause ? std::string(name_of(finding.cause->kind)) : "",
          .fingerprint = finding.fingerprint,
          .message = finding.message};
}

std::string check_that_doubts(const Report& report, int doubt) {
  for (const CheckAccount& account : report.layers.checks) {
    if (std::ranges::find(account.doubts, doubt) != account.doubts.end()) return account.name;
  }
  return {};
}

}  // namespace

std::string_view name_of(LevelStatus status) {
  constexpr std::array<std::string_view, 4> names{"passed", "failed", "inconclusive", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string cause_key(const LevelFinding& finding) {
  std::string key = finding.code;
  if (!finding.obstacle.empty()) key += '/' + finding.obstacle;
  if (!finding.body.empty() && finding.body != player_body) key += '/' + finding.body;
  return key;
}

LevelOutcome outcome_of(const Report& report) {
  LevelOutcome outcome{.name = report.level, .checks = report.checks, .timing = report.timing};
  if (report.verdict == Verdict::Pass) outcome.status = LevelStatus::Passed;
  if (report.verdict == Verdict::Fail) outcome.status = LevelStatus::Failed;
  if (report.inputs) outcome.level_hash = report.inputs->level_hash;
  // Rounded as in report.json, so that a batch and a report of the same level agree.
  for (const auto& [name, value] : report.metrics) {
    if (std::isfinite(value)) outcome.metrics[name] = std::round(value * 1e3) / 1e3 + 0.0;
  }
  for (const Finding& finding : report.findings) {
    outcome.findings.emplace_back(brief_of(finding)).follows =
        finding.severity == Severity::Error && std::ranges::any_of(report.findings, [&](const Finding& other) {
          return follows_from(report, finding, other);
        });
  }
  for (int i = 0; i < std::ssize(report.doubts); ++i) {
    const Doubt& doubt = report.doubts[i];
    outcome.doubts.push_back({.code = doubt.code.empty() ? "undecided" : doubt.code,
                              .check = check_that_doubts(report, i),
                              .subject = doubt.subject,
                              .message = doubt.message});
  }
  return outcome;
}

}  // namespace levelproof
