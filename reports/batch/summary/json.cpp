// Writes a batch's summary as summary.json.
#include "reports/batch/summary/writers.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int summary_format = 1;
constexpr double rate_parts = 1e6;

Json json_of(const GateResult& gate) {
  return {{"name", gate.name}, {"verdict", name_of(gate.verdict)}, {"message", gate.message}};
}

Json json_of(const CauseGroup& group) {
  const CauseExample& example = group.example;
  Json json{{"key", group.key},
            {"code", group.code},
            {"headline", group.headline},
            {"count", group.count},
            {"findings", group.findings},
            {"example",
             {{"level", example.level},
              {"triangles", example.triangles},
              {"message", example.message},
              {"fingerprint", example.fingerprint},
              {"standard_error", example.standard_error},
              {"command", example.command}}},
            {"levels", group.levels}};
  json["assets"] = Json::array();
  for (const AssetCount& asset : group.assets)
    json["assets"].push_back({{"asset", asset.asset}, {"count", asset.count}, {"level", asset.level}});
  if (!group.reason.empty()) json["waiver"] = {{"reason", group.reason}, {"expires", group.expires}};
  if (!group.since.empty()) json["since"] = group.since;
  return json;
}

Json json_of(const Distribution& spread) {
  return {{"count", spread.count},
          {"mean", rounded(spread.mean)},
          {"deviation", rounded(spread.deviation)},
          {"min", rounded(spread.min)},
          {"p05", rounded(spread.p05)},
          {"p25", rounded(spread.p25)},
          {"median", rounded(spread.median)},
          {"p75", rounded(spread.p75)},
          {"p95", rounded(spread.p95)},
          {"max", rounded(spread.max)}};
}

Json json_of(const Outlier& outlier) {
  return {{"level", outlier.level},
          {"metric", outlier.metric},
          {"value", rounded(outlier.value)},
          {"median", rounded(outlier.median)},
          {"distance", rounded(outlier.distance)}};
}

Json json_of(const std::map<Verdict, int>& counts) {
  Json json = Json::object();
  for (const auto& [verdict, count] : counts) json[std::string(name_of(verdict))] = count;
  return json;
}

Json json_of(double seconds) { return rounded(seconds); }

template <typename Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

template <typename Item>
Json object_of(const std::map<std::string, Item>& items) {
  Json object = Json::object();
  for (const auto& [name, item] : items) object[name] = json_of(item);
  return object;
}

}  // namespace

std::string batch_json(const BatchSummary& summary) {
  const Json interval{{"low", rounded(summary.interval.low, rate_parts)},
                      {"high", rounded(summary.interval.high, rate_parts)},
                      {"confidence", failure_rate_confidence}};
  return laid_out({{"format", summary_format},
                   {"title", summary.title},
                   {"verdict", name_of(summary.verdict)},
                   {"levels", summary.levels},
                   {"passed", summary.passed},
                   {"failed", summary.failed},
                   {"inconclusive", summary.inconclusive},
                   {"crashed", summary.crashed},
                   {"missing", summary.missing},
                   {"failing", summary.failing},
                   {"failure_rate", rounded(summary.failure_rate, rate_parts)},
                   {"interval", interval},
                   {"problems", summary.problems},
                   {"notes", summary.notes},
                   {"gates", list_of(summary.gates)},
                   {"causes", list_of(summary.causes)},
                   {"warnings", list_of(summary.warnings)},
                   {"undecided", list_of(summary.undecided)},
                   {"waived", list_of(summary.waived)},
                   {"checks", object_of(summary.checks)},
                   {"metrics", object_of(summary.metrics)},
                   {"outliers", list_of(summary.outliers)},
                   {"near_duplicates", summary.near_duplicates},
                   {"timing", object_of(summary.timing)}});
}

}  // namespace levelproof
