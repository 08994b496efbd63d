// Writes a comparison as diff.json.
#include <fmt/core.h>

#include "core/text.h"
#include "reports/batch/diff/writers.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int diff_format = 1;

// The last digits depend on the platform's mathematical library.
double four_digits(double chance) { return parse_number(fmt::format("{:.4g}", chance)).value_or(0); }

Json json_of(const StateCounts& counts) {
  Json json;
  for (std::size_t state = 0; state < counts.size(); ++state)
    json[std::string(finding_state_names[state])] = counts[state];
  return json;
}

Json json_of(const CauseExample& example) {
  if (example.level.empty()) return nullptr;
  return {{"level", example.level},
          {"message", example.message},
          {"fingerprint", example.fingerprint},
          {"standard_error", example.standard_error},
          {"command", example.command}};
}

Json json_of(const FindingChange& change) {
  const LevelFinding& finding = change.finding;
  return {{"level", change.level},
          {"code", finding.code},
          {"severity", name_of(finding.severity)},
          {"cause", cause_key(finding)},
          {"subject", finding.subject},
          {"body", finding.body},
          {"objects", finding.objects},
          {"consequences", finding.consequences},
          {"fingerprint", finding.fingerprint},
          {"message", finding.message}};
}

Json json_of(const CauseChange& cause) {
  Json json{{"cause", cause.key}, {"severity", name_of(cause.severity)}};
  json.update(json_of(cause.findings));
  json["new_levels"] = cause.new_levels;
  json["example"] = json_of(cause.example);
  return json;
}

Json result_of(ChangeKind kind, const Significance& significance) {
  return {{"p", four_digits(significance.p)},
          {"corrected_p", four_digits(significance.adjusted)},
          {"result", change_kind_names.at(static_cast<std::size_t>(kind))}};
}

Json json_of(const RateChange& rate) {
  Json json{{"cause", rate.key}, {"severity", name_of(rate.severity)}, {"old", rate.before}, {"new", rate.after}};
  json.update(result_of(rate.kind, rate.significance));
  json["example"] = json_of(rate.example);
  return json;
}

Json json_of(const MetricChange& change) {
  Json json{{"name", change.name},
            {"device", change.device.empty() ? Json() : Json(change.device)},
            {"paired", change.is_paired},
            {"noisy", change.is_noisy},
            {"worse", worse_names.at(static_cast<std::size_t>(change.worse))},
            {"tolerance", change.tolerance},
            {"allowance", change.allowance},
            {"old_levels", change.levels_before},
            {"new_levels", change.levels_after},
            {"old", rounded(change.mean_before)},
            {"new", rounded(change.mean_after)}};
  if (change.is_paired) json.update({{"rises", change.rises}, {"falls", change.falls}});
  if (!change.worst_level.empty())
    json["worst"] = {
        {"level", change.worst_level}, {"old", rounded(change.worst_before)}, {"new", rounded(change.worst_after)}};
  json.update(result_of(change.kind, change.significance));
  return json;
}

template <typename Item, typename Keep>
Json list_of(const std::vector<Item>& items, const Keep& keep) {
  Json list = Json::array();
  for (const Item& item : items) {
    if (keep(item)) list.push_back(json_of(item));
  }
  return list;
}

}  // namespace

std::string diff_json(const Comparison& comparison) {
  Json json{{"format", diff_format},
            {"verdict", name_of(comparison.verdict)},
            {"titles", {{"old", comparison.old_title}, {"new", comparison.new_title}}},
            {"levels",
             {{"paired", comparison.paired},
              {"changed", comparison.changed},
              {"only_old", comparison.only_old},
              {"only_new", comparison.only_new}}},
            {"alpha", comparison.alpha},
            {"tests", comparison.tests},
            {"regressions", comparison.regressions},
            {"problems", comparison.problems},
            {"notes", comparison.notes},
            {"errors", json_of(comparison.errors)},
            {"warnings", json_of(comparison.warnings)}};
  const auto all = [](const auto&) { return true; };
  json["causes"] = list_of(comparison.causes, all);
  json["rates"] = list_of(comparison.rates, all);
  for (std::size_t state = 0; state < finding_state_names.size(); ++state) {
    json[std::string(finding_state_names[state])] = list_of(comparison.findings, [&](const FindingChange& change) {
      return change.state == static_cast<FindingState>(state);
    });
  }
  json["metrics"] = list_of(comparison.metrics, [](const MetricChange& change) { return !change.is_noisy; });
  json["timing"] = list_of(comparison.metrics, [](const MetricChange& change) { return change.is_noisy; });
  return laid_out(json);
}

}  // namespace levelproof
