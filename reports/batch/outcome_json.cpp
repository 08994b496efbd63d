#include "reports/batch/outcome_json.h"

#include "reports/json/json_values.h"
#include "reports/json/read_word.h"

namespace levelproof {
namespace {

constexpr int result_format = 1;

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
    finding.severity = read_word(json.at("severity"), Severity::Error);
    for (const auto& [key, field] : finding_texts) finding.*field = json.value(key, "");
    finding.follows = json.value("follows", false);
  }
  return findings;
}

LevelOutcome outcome_in(const Json& json) {
  if (json.at("format") != result_format) throw InputError("another format");
  LevelOutcome outcome{.name = json.at("name"),
                       .status = read_word(json.at("status"), LevelStatus::Crashed),
                       .standard_error = json.at("standard_error"),
                       .triangles = json.at("triangles"),
                       .level_hash = json.at("level_hash"),
                       .findings = findings_in(json.at("findings")),
                       .doubts = findings_in(json.at("doubts"))};
  json.at("sketch").get_to(outcome.sketch);
  json.at("metrics").get_to(outcome.metrics);
  json.at("timing").get_to(outcome.timing);
  for (const auto& [check, verdict] : json.at("checks").items())
    outcome.checks[check] = read_word(verdict, Verdict::NotChecked);
  return outcome;
}

}  // namespace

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
