#include "reports/report_files.h"

#include "core/parallel.h"
#include "reports/images/balance_map.h"
#include "reports/images/map.h"
#include "reports/images/picture_png.h"
#include "reports/json/balance_json.h"
#include "reports/page/report_html.h"
#include "reports/report_json.h"
#include "reports/text/junit.h"
#include "reports/text/metrics_csv.h"
#include "reports/text/summary_markdown.h"

namespace levelproof {

std::vector<std::pair<std::string, std::string>> report_files(const Level& level, const Report& report, int threads) {
  std::vector<std::pair<std::string, std::function<std::string()>>> makers{
      {"report.json", [&] { return to_json(report); }},
      {"report.html", [&] { return report_html(level, report); }},
      {"junit.xml", [&] { return junit_xml({junit_suite_of(report)}); }},
      {"summary.md", [&] { return summary_markdown(report); }},
      {"metrics.csv", [&] { return std::string(metrics_csv_head) + metrics_csv_rows(report.level, report.metrics); }},
      {"map.png", [&] { return map_png(level, report); }},
  };
  for (std::size_t i = 0; i < report.views.size(); ++i)
    makers.emplace_back(picture_name(i), [&report, i] { return to_png(report.views[i].picture); });
  if (report.balance) {
    makers.emplace_back("balance.png", [&] { return balance_png(level, report); });
    makers.emplace_back("sight.tsv", [&] { return to_tsv(report.balance->vantages, report.frame); });
  }
  std::vector<std::pair<std::string, std::string>> files(makers.size());
  parallel_for(static_cast<int>(makers.size()), threads > 0 ? threads : omp_get_max_threads(), [&](int i) {
    files[i] = {makers[i].first, makers[i].second()};
  });
  return files;
}

std::string to_tsv(const std::vector<Vantage>& vantages, const Frame& frame) {
  std::string text;
  const Json header = viewpoint_json({}, frame);
  for (const auto& column : header.items()) text.append(column.key()).append(1, '\t');
  text.back() = '\n';
  for (const Vantage& vantage : vantages) {
    for (const Json& value : viewpoint_json(vantage, frame))
      text.append(value.is_null() ? "nan" : value.dump()).append(1, '\t');
    text.back() = '\n';
  }
  return text;
}

}  // namespace levelproof
