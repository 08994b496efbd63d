#include "reports/batch/summary/page_data.h"

#include <set>

#include "core/text.h"
#include "reports/batch/summary/words.h"
#include "reports/json/json_values.h"
#include "reports/text/escape.h"

namespace levelproof {
namespace {

constexpr std::size_t max_even_rows = 5000;
constexpr std::size_t max_added_rows = 200;
constexpr std::size_t max_items = 200;  // of one list
constexpr std::size_t max_levels_of_group = 20;
constexpr std::size_t max_nights = 366;
constexpr std::size_t page_error_lines = 60;
constexpr std::size_t longest_text_bytes = 2000;
constexpr double max_bins = 30;
constexpr double finest_bin = 0.001;  // metrics are rounded to this

std::string shown(std::string_view text) { return printable(shortened(text, longest_text_bytes)); }

// Lists the first items, converted by `json_of`. `count` is the number of all items.
template <typename Item, typename ToJson>
Json listing(const std::vector<Item>& items, const ToJson& json_of, std::size_t most = max_items) {
  Json first = Json::array();
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) first.push_back(json_of(items[i]));
  return {{"count", items.size()}, {"items", first}};
}

Json text_listing(const std::vector<std::string>& texts) { return listing(texts, shown); }

Json causes_json(const BatchSummary& summary, const std::vector<CauseGroup>& causes) {
  return listing(causes, [&](const CauseGroup& cause) {
    std::string standard_error;
    for (const std::string& line : error_lines(cause.example.standard_error, page_error_lines))
      standard_error += shown(line) + '\n';
    return Json{{"key", shown(cause.key)},
                {"headline", shown(cause.headline)},
                {"count", cause.count},
                {"howOften", how_often(summary, cause)},
                {"levels", text_listing(cause.levels)["items"]},
                {"assets", text_listing(asset_lines(cause))["items"]},
                {"example", shown(cause.example.level)},
                {"message", shown(cause.example.message)},
                {"command", cause.example.command},
                {"standardError", standard_error},
                {"reason", shown(cause.reason)},
                {"expires", cause.expires}};
  });
}

// Rounds up to the next of 1, 2, 5, 10, 20 and so on.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

// The histogram covers all levels, not just the plotted ones. A bin includes its lower end.
Json histogram_json(const std::vector<double>& values, const Distribution& spread) {
  const bool is_whole = std::ranges::none_of(values, [](double value) { return value > std::floor(value); });
  const double step = round_step(std::max(is_whole ? 1 : finest_bin, spread.max / max_bins - spread.min / max_bins));
  // 0.3 / 0.1 is a little under 3.
  const auto bin_of = [&](double value) { return std::floor(value / step + 1e-6); };
  const double first = bin_of(spread.min);
  std::vector<int> counts(static_cast<std::size_t>(std::clamp(bin_of(spread.max) - first, 0.0, max_bins)) + 1);
  for (const double value : values) {
    if (std::isfinite(value)) ++counts[std::lround(std::clamp(bin_of(value) - first, 0.0, counts.size() - 1.0))];
  }
  return {{"start", first * step}, {"step", step}, {"isWhole", is_whole}, {"counts", counts}};
}

// Takes one row from each stretch. The offset varies, in case a generator cycles with the seed's remainder.
std::vector<std::size_t> evenly(const std::vector<std::size_t>& rows, std::size_t most) {
  std::vector<std::size_t> chosen(std::min(rows.size(), most));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::size_t start = i * rows.size() / chosen.size();
    const std::size_t end = (i + 1) * rows.size() / chosen.size();
    chosen[i] = rows[start + i % (end - start)];
  }
  return chosen;
}

// An even sample would miss what is rare, so outliers and levels that did not pass are added after it.
std::vector<std::size_t> plotted_rows(const BatchSummary& summary) {
  const LevelTable& table = summary.table;
  std::vector<std::size_t> all(table.names.size());
  for (std::size_t row = 0; row < all.size(); ++row) all[row] = row;
  std::vector<std::size_t> rows = evenly(all, max_even_rows);
  std::set<std::string_view> outliers;
  for (std::size_t i = 0; i < std::min(summary.outliers.size(), max_items); ++i)
    outliers.insert(summary.outliers[i].level);
  std::vector<std::size_t> far_out;
  std::vector<std::size_t> not_passed;
  for (const std::size_t row : all) {
    if (std::ranges::binary_search(rows, row)) continue;
    if (outliers.contains(table.names[row])) {
      far_out.push_back(row);
    } else if (table.statuses[row] != LevelStatus::Passed) {
      not_passed.push_back(row);
    }
  }
  rows.insert(rows.end(), far_out.begin(), far_out.end());
  for (const std::size_t row : evenly(not_passed, max_added_rows)) rows.push_back(row);
  return rows;
}

Json metrics_json(const BatchSummary& summary, const std::vector<std::size_t>& rows) {
  Json metrics = Json::array();
  for (const auto& [name, spread] : summary.metrics) {
    const auto column = summary.table.metrics.find(name);
    if (column == summary.table.metrics.end() || spread.count == 0) continue;
    Json values = Json::array();
    for (const std::size_t row : rows) values.push_back(column->second[row]);  // NaN is written as null
    metrics.push_back({{"name", shown(name)},
                       {"count", spread.count},
                       {"min", spread.min},
                       {"p05", spread.p05},
                       {"median", spread.median},
                       {"p95", spread.p95},
                       {"max", spread.max},
                       {"histogram", histogram_json(column->second, spread)},
                       {"values", values}});
  }
  return metrics;
}

Json rows_json(const LevelTable& table, const std::vector<std::size_t>& rows) {
  Json list = Json::array();
  for (const std::size_t row : rows)
    list.push_back({{"name", shown(table.names[row])}, {"status", name_of(table.statuses[row])}});
  return list;
}

Json checks_json(const BatchSummary& summary) {
  Json checks = Json::array();
  for (const auto& [name, verdicts] : summary.checks) {
    Json levels = Json::object();
    for (const auto& [verdict, count] : verdicts) levels[std::string(name_of(verdict))] = count;
    checks.push_back({{"name", shown(name)}, {"levels", levels}});
  }
  return checks;
}

// Uses a list of pairs, since a name such as "constructor" has a meaning in a JavaScript object.
template <typename Value>
Json pairs_json(const std::map<std::string, Value>& values) {
  Json pairs = Json::array();
  for (const auto& [name, value] : values) pairs.push_back(Json::array({shown(name), value}));
  return pairs;
}

Json all_shown(const std::set<std::string>& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(shown(text));
  return list;
}

Json nights_json(const std::vector<Night>& nights) {
  Json list = Json::array();
  for (std::size_t i = nights.size() - std::min(nights.size(), max_nights); i < nights.size(); ++i) {
    const Night& night = nights[i];
    const Interval interval = wilson_interval(night.failing, night.levels, failure_rate_confidence);
    list.push_back({{"date", shown(night.date)},
                    {"levels", night.levels},
                    {"failing", night.failing},
                    {"low", interval.low},
                    {"high", interval.high},
                    {"causes", pairs_json(night.causes)},
                    {"unchecked", all_shown(night.unchecked)},
                    {"skippedChecks", all_shown(night.skipped_checks)},
                    {"medians", pairs_json(night.medians)}});
  }
  return list;
}

Json kept_json(const BatchSummary& summary, const KeptLevels& kept) {
  std::map<std::string, std::string> files;
  for (const auto& [level, folder] : kept) files[level] = kept_file_of(summary, kept, level);
  return pairs_json(files);
}

}  // namespace

std::string summary_page_data(const BatchSummary& summary, const KeptLevels& kept, const std::vector<Night>& nights) {
  const auto gate_json = [](const GateResult& gate) {
    return Json{{"name", shown(gate.name)}, {"verdict", name_of(gate.verdict)}, {"message", shown(gate.message)}};
  };
  const auto outlier_json = [](const Outlier& outlier) {
    return Json{{"level", shown(outlier.level)},
                {"metric", shown(outlier.metric)},
                {"value", outlier.value},
                {"median", outlier.median}};
  };
  const auto group_json = [](const auto& levels) { return listing(levels, shown, max_levels_of_group); };
  const std::vector<std::size_t> rows = plotted_rows(summary);
  const Json counts{{"passed", summary.passed},
                    {"failed", summary.failed},
                    {"inconclusive", summary.inconclusive},
                    {"crashed", summary.crashed},
                    {"missing", summary.missing}};
  return json_text({{"title", shown(summary.title)},
                    {"verdict", name_of(summary.verdict)},
                    {"levels", summary.levels},
                    {"counts", counts},
                    {"failureRate", failure_rate_words(summary)},
                    {"confidence", failure_rate_confidence},
                    {"problems", text_listing(summary.problems)},
                    {"notes", text_listing(summary.notes)},
                    {"gates", listing(summary.gates, gate_json)},
                    {"causes", causes_json(summary, summary.causes)},
                    {"warnings", causes_json(summary, summary.warnings)},
                    {"undecided", causes_json(summary, summary.undecided)},
                    {"waived", causes_json(summary, summary.waived)},
                    {"checks", checks_json(summary)},
                    {"outliers", listing(summary.outliers, outlier_json)},
                    {"nearDuplicates", listing(summary.near_duplicates, group_json)},
                    {"kept", kept_json(summary, kept)},
                    {"rows", rows_json(summary.table, rows)},
                    {"evenRows", std::min(summary.table.names.size(), max_even_rows)},
                    {"metrics", metrics_json(summary, rows)},
                    {"nights", nights_json(nights)},
                    {"nightCount", nights.size()}},
                   -1);
}

}  // namespace levelproof
