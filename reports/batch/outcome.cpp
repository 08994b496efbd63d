#include "reports/batch/outcome.h"

#include "core/lists.h"
#include "reports/json/json_values.h"
#include "reports/json/replay_json.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr int result_format = 2;
constexpr double position_parts = 1e3;

LevelFinding brief_of(const Finding& finding) {
  LevelFinding brief{.code = finding.code,
                     .severity = finding.severity,
                     .check = finding.check,
                     .subject = finding.subject,
                     .body = finding.body,
                     .fingerprint = finding.fingerprint,
                     .message = finding.message,
                     .consequences = finding.consequences,
                     .position = finding.position};
  if (!finding.cause) return brief;
  brief.obstacle = name_of(finding.cause->kind);
  brief.objects = finding.cause->objects;
  brief.place = finding.cause->position;
  brief.beyond = finding.cause->beyond;
  return brief;
}

std::string code_of(const Doubt& doubt) {
  if (is_from_stop(doubt)) return std::string(stopped_code);
  return doubt.code.empty() ? "undecided" : doubt.code;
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
    if (!finding.objects.empty()) json["objects"] = finding.objects;
    if (!finding.consequences.empty()) json["consequences"] = finding.consequences;
    if (finding.position) json["position"] = json_point(*finding.position, position_parts);
    if (finding.place) json["place"] = json_point(*finding.place, position_parts);
    if (finding.beyond) json["beyond"] = json_point(*finding.beyond, position_parts);
  }
  return list;
}

Json json_of(const std::vector<LevelTarget>& targets) {
  Json list = Json::array();
  for (const LevelTarget& target : targets)
    list.push_back({target.name, target.kind, json_point(target.position, position_parts), target.is_reached});
  return list;
}

std::vector<LevelFinding> findings_in(const Json& list) {
  std::vector<LevelFinding> findings;
  std::vector<std::string> followers;
  for (const Json& json : list) {
    if (json.value("follows", false)) {
      followers.push_back(json.value("subject", ""));
      continue;
    }
    LevelFinding& finding = findings.emplace_back();
    finding.severity = read_enum(json.at("severity"), Severity::Error);
    for (const auto& [key, field] : finding_texts) finding.*field = json.value(key, "");
    json.value("objects", Json::array()).get_to(finding.objects);
    json.value("consequences", Json::array()).get_to(finding.consequences);
    if (json.contains("position")) finding.position = read_point(json["position"]);
    if (json.contains("place")) finding.place = read_point(json["place"]);
    if (json.contains("beyond")) finding.beyond = read_point(json["beyond"]);
  }
  // Format 1 has an error for each consequence, and does not say which root cause it follows from.
  const auto root = std::ranges::find_if(findings, [](const LevelFinding& one) { return !one.obstacle.empty(); });
  if (root != findings.end()) root->consequences.insert(root->consequences.end(), followers.begin(), followers.end());
  return findings;
}

LevelOutcome outcome_in(const Json& json) {
  if (json.at("format") != 1 && json.at("format") != result_format) throw InputError("another format");
  LevelOutcome outcome{.name = json.at("name"),
                       .status = read_enum(json.at("status"), LevelStatus::Crashed),
                       .standard_error = json.at("standard_error"),
                       .triangles = json.at("triangles"),
                       .level_hash = json.at("level_hash"),
                       .findings = findings_in(json.at("findings")),
                       .doubts = findings_in(json.at("doubts"))};
  outcome.has_old_causes = json.at("format") == 1;
  for (const Json& target : json.value("targets", Json::array()))
    outcome.targets.push_back({target.at(0), target.at(1), read_point(target.at(2)), target.at(3)});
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

// report.json does not say which check a doubt belongs to.
bool was_stopped(const LevelOutcome& outcome, std::string_view check) {
  const auto verdict = outcome.checks.find(std::string(check));
  const bool has_passed = verdict != outcome.checks.end() && verdict->second == Verdict::Pass;
  return std::ranges::any_of(outcome.doubts, [&](const LevelFinding& doubt) {
    return doubt.code == stopped_code && (doubt.check.empty() ? !has_passed : doubt.check == check);
  });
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
  outcome.has_old_causes = report.inputs && report.inputs->version == "0.1.0";
  for (const Finding& finding : report.findings) outcome.findings.push_back(brief_of(finding));
  for (const TargetResult& target : report.targets) {
    if (target.body == player_body || target.kind == "goal")
      outcome.targets.push_back({target.name, target.kind, target.position, target.reachable == true});
  }
  for (int i = 0; i < std::ssize(report.doubts); ++i) {
    const Doubt& doubt = report.doubts[i];
    outcome.doubts.push_back({.code = code_of(doubt),
                              .check = check_that_doubts(report, i),
                              .subject = doubt.subject,
                              .message = doubt.message});
  }
  return outcome;
}

std::string outcome_json(const LevelOutcome& outcome) {
  Json checks = Json::object();
  for (const auto& [check, verdict] : outcome.checks) checks[check] = name_of(verdict);
  return laid_out({{"format", outcome.has_old_causes ? 1 : result_format},
                   {"name", outcome.name},
                   {"status", name_of(outcome.status)},
                   {"standard_error", outcome.standard_error},
                   {"triangles", outcome.triangles},
                   {"level_hash", outcome.level_hash},
                   {"sketch", outcome.sketch},
                   {"checks", checks},
                   {"targets", json_of(outcome.targets)},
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
