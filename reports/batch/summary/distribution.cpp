#include "reports/batch/summary/distribution.h"

#include <cmath>
#include <numeric>

namespace levelproof {
namespace {

constexpr double outer_fence = 3;  // interquartile ranges
// Quartiles of fewer values say little.
constexpr int min_levels_for_outliers = 12;
constexpr std::size_t max_outliers = 20;

double quantile_of(const std::vector<double>& sorted, double share) {
  const double rank = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - std::floor(rank));
}

Outlier farthest_out(const LevelTable& table, const std::map<std::string, Distribution>& metrics, std::size_t row) {
  Outlier farthest{.level = table.names[row]};
  for (const auto& [metric, spread] : metrics) {
    const double range = spread.p75 - spread.p25;
    if (spread.count < min_levels_for_outliers || range <= 0) continue;
    const double value = table.metrics.at(metric)[row];
    const double beyond = std::max(value - spread.p75, spread.p25 - value) / range;
    if (beyond > farthest.distance) farthest = {table.names[row], metric, value, spread.median, beyond};
  }
  return farthest;
}

}  // namespace

Distribution distribution_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {.count = static_cast<int>(values.size()),
          .mean = std::clamp(mean, values.front(), values.back()),
          .deviation = count > 1 ? std::sqrt(squares / (count - 1)) : 0,
          .min = values.front(),
          .p05 = quantile_of(values, 0.05),
          .p25 = quantile_of(values, 0.25),
          .median = quantile_of(values, 0.5),
          .p75 = quantile_of(values, 0.75),
          .p95 = quantile_of(values, 0.95),
          .max = values.back()};
}

std::vector<Outlier> outliers_in(const LevelTable& table, const std::map<std::string, Distribution>& metrics) {
  std::vector<Outlier> outliers;
  for (std::size_t row = 0; row < table.names.size(); ++row) {
    if (Outlier outlier = farthest_out(table, metrics, row); outlier.distance > outer_fence)
      outliers.push_back(std::move(outlier));
  }
  std::ranges::stable_sort(outliers, std::greater(), &Outlier::distance);
  outliers.resize(std::min(outliers.size(), max_outliers));
  return outliers;
}

}  // namespace levelproof
