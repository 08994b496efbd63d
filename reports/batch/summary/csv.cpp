// Writes the metrics of every level of a batch as metrics.csv.
#include <ostream>

#include "reports/batch/summary/writers.h"
#include "reports/text/metrics_csv.h"

namespace levelproof {

void write_batch_csv(std::ostream& stream, const LevelTable& table) {
  stream << metrics_csv_head;
  for (std::size_t row = 0; row < table.names.size(); ++row) {
    std::map<std::string, double> metrics;
    for (const auto& [name, values] : table.metrics) {
      if (!std::isnan(values[row])) metrics[name] = values[row];
    }
    stream << metrics_csv_rows(table.names[row], metrics);
  }
}

}  // namespace levelproof
