#include "reports/text/metrics_csv.h"

#include <fmt/core.h>

#include "core/text.h"
#include "reports/text/escape.h"

namespace levelproof {

std::string metrics_csv_rows(const std::string& level, const std::map<std::string, double>& metrics) {
  std::string rows;
  for (const auto& [name, value] : metrics) {
    // Rounded as in report.json, which has null where this is empty.
    const std::string number = std::isfinite(value) ? format_number(std::round(value * 1e3) / 1e3) : "";
    rows += fmt::format("{},{},{}\n", csv_text(level), csv_text(name), number);
  }
  return rows;
}

}  // namespace levelproof
