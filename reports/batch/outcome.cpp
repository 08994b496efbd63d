#include "reports/batch/outcome.h"

#include "core/lists.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int result_format = 1;
constexpr double same_obstacle_m = 2;

bool is_key(const Report& report, const std::string& name) {
  return std::ranges::any_of(report.targets,
                             [&](const TargetResult& target) { return target.kind == "key" && target.name == name; });
}

// One obstacle can cut several bodies off from several targets, and the first such finding stands for them all. If it
// cuts off a key, it is also why doors stay locked.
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
    if (has(account.doubts, doubt)) return account.name;
  }
  return {};
}

constexpr std::array<std::pair<const char*, std::string LevelFinding::*>, 7> finding_texts{{
    {"code", &LevelFinding::code},
    {"check", &LevelFinding::check},
    {"subject", &LevelFinding::subject},
    {"body", &LevelFinding::body},
    {"obstacle", &LevelFinding::obstacle},
    {"fingerprint", &LevelFinding::fingerprint},
    {"message", &LevelFinding::message},
}};

Json json_of(const std::vector<LevelFinding>& findings) {
  Json list = Json::array();
  for (const LevelFinding& finding : findings) {
    Json& json = list.emplace_back(Json{{"severity", name_of(finding.severity)}});
    for (const auto& [key, field] : finding_texts) {
      if (!(finding.*field).empty()) json[key] = finding.*field;
    }
    if (finding.follows) json["follows"] = true;
  }
  return list;
}

std::vector<LevelFinding> findings_in(const Json& list) {
  std::vector<LevelFinding> findings;
  for (const Json& json : list) {
    LevelFinding& finding = findings.emplace_back();
    finding.severity = read_enum(json.at("severity"), Severity::Error);
    for (const auto& [key, field] : finding_texts) finding.*field = json.value(key, "");
    finding.follows = json.value("follows", false);
  }
  return findings;
}

LevelOutcome outcome_in(const Json& json) {
  if (json.at("format") != result_format) throw InputError("another format");
  LevelOutcome outcome{.name = json.at("name"),
                       .status = read_enum(json.at("status"), LevelStatus::Crashed),
                       .standard_error = json.at("standard_error"),
                       .triangles = json.at("triangles"),
                       .level_hash = json.at("level_hash"),
                       .findings = findings_in(json.at("findings")),
                       .doubts = findings_in(json.at("doubts"))};
  json.at("sketch").get_to(outcome.sketch);
  json.at("metrics").get_to(outcome.metrics);
  json.at("timing").get_to(outcome.timing);
  for (const auto& [check, verdict] : json.at("checks").items())
    outcome.checks[check] = read_enum(verdict, Verdict::NotChecked);
  return outcome;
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
    if (std::isfinite(value)) outcome.metrics[name] = rounded(value);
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

std::string outcome_json(const LevelOutcome& outcome) {
  Json checks = Json::object();
  for (const auto& [check, verdict] : outcome.checks) checks[check] = name_of(verdict);
  return laid_out({{"format", result_format},
                   {"name", outcome.name},
                   {"status", name_of(outcome.status)},
                   {"standard_error", outcome.standard_error},
                   {"triangles", outcome.triangles},
                   {"level_hash", outcome.level_hash},
                   {"sketch", outcome.sketch},
                   {"checks", checks},
                   {"findings", json_of(outcome.findings)},
                   {"doubts", json_of(outcome.doubts)},
                   {"metrics", outcome.metrics},
                   {"timing", outcome.timing}});
}

std::optional<LevelOutcome> read_outcome(const std::string& text) {
  try {
    return outcome_in(Json::parse(text));
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace levelproof
