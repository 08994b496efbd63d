#include "reports/report_files.h"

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

std::vector<std::pair<std::string, std::string>> report_files(const Level& level, const Report& report) {
  std::vector<std::pair<std::string, std::string>> files{
      {"report.json", to_json(report)},
      {"report.html", report_html(level, report)},
      {"junit.xml", junit_xml({junit_suite_of(report)})},
      {"summary.md", summary_markdown(report)},
      {"metrics.csv", std::string(metrics_csv_head) + metrics_csv_rows(report.level, report.metrics)},
      {"map.png", map_png(level, report)},
  };
  for (std::size_t i = 0; i < report.views.size(); ++i)
    files.emplace_back(picture_name(i), to_png(report.views[i].picture));
  if (report.balance) {
    files.emplace_back("balance.png", balance_png(level, report));
    files.emplace_back("sight.tsv", to_tsv(report.balance->vantages, report.frame));
  }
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
