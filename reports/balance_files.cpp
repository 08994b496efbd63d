#include "reports/balance_files.h"

#include "reports/images/balance_map.h"
#include "reports/json/balance_json.h"

namespace levelproof {

std::string to_tsv(const std::vector<Vantage>& vantages, const Frame& frame) {
  std::string text;
  const Json header = vantage_json({}, frame);
  for (const auto& column : header.items()) text.append(column.key()).append(1, '\t');
  text.back() = '\n';
  for (const Vantage& vantage : vantages) {
    for (const Json& value : vantage_json(vantage, frame))
      text.append(value.is_null() ? "nan" : value.dump()).append(1, '\t');
    text.back() = '\n';
  }
  return text;
}

std::map<std::string, std::string> balance_files(const Level& level, const Report& report) {
  if (!report.balance) return {};
  return {{"balance.png", balance_png(level, report)}, {"sight.tsv", to_tsv(report.balance->vantages, report.frame)}};
}

}  // namespace levelproof
