// Checks a batch against its policy's gates, which limit the failure rate and the metrics, and gives its verdict.
#include <fmt/core.h>

#include "core/text.h"
#include "reports/batch/summary/words.h"

namespace levelproof {
namespace {

// An undecided level may be a failure, so the gate passes only if it would also pass with all of those failing.
GateResult failure_gate(const BatchSummary& summary, double most) {
  const int present = summary.levels - summary.missing;
  const int undecided = present - summary.passed - summary.failing - summary.waived_crashes;
  GateResult result{"failure rate", Verdict::Pass,
                    fmt::format("{} of {} failed ({}), and {} may", summary.failing, counted(present, "level"),
                                percent_words(summary.failure_rate), most > 0 ? percent_words(most) : "none")};
  if (summary.failure_rate > most) {
    result.verdict = Verdict::Fail;
  } else if (summary.passed == 0) {
    result.verdict = Verdict::Inconclusive;
    result.message += "; but no level passed";
  } else if (static_cast<double>(summary.failing + undecided) / present > most) {
    result.verdict = Verdict::Inconclusive;
    result.message += fmt::format("; but {} undecided", undecided == 1 ? "1 is" : fmt::format("{} are", undecided));
  }
  return result;
}

double excess_of(double value, const MetricGate& gate) { return std::max(value - gate.max, gate.min - value); }

std::string against_limits(double value, const MetricGate& gate) {
  if (value > gate.max)
    return fmt::format("{}, {} above {}", format_number(value), format_number(value - gate.max),
                       format_number(gate.max));
  if (value < gate.min)
    return fmt::format("{}, {} below {}", format_number(value), format_number(gate.min - value),
                       format_number(gate.min));
  return fmt::format("{}, within its range", format_number(value));
}

GateResult every_level_gate(const BatchSummary& summary, const MetricGate& gate) {
  const std::vector<double>& values = summary.table.metrics.at(gate.metric);
  int outside = 0;
  std::size_t worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(excess_of(values[i], gate) > 0)) continue;
    if (++outside == 1 || excess_of(values[i], gate) > excess_of(values[worst], gate)) worst = i;
  }
  const Distribution& spread = summary.metrics.at(gate.metric);
  if (outside > 0) {
    return {gate.metric, Verdict::Fail,
            fmt::format("out of range in {} of {}; {} has {}", outside, counted(spread.count, "level"),
                        summary.table.names[worst], against_limits(values[worst], gate))};
  }
  return {gate.metric, Verdict::Pass,
          fmt::format("from {} to {} in {}, within its range", format_number(spread.min), format_number(spread.max),
                      counted(spread.count, "level"))};
}

GateResult absent_metric_gate(const BatchSummary& summary, const MetricGate& gate) {
  std::vector<std::string> known;
  known.reserve(summary.metrics.size());
  for (const auto& entry : summary.metrics) known.push_back(entry.first);
  const std::string hint = known.empty() ? "" : fmt::format("; did you mean '{}'?", nearest_word(gate.metric, known));
  return {gate.metric, Verdict::Inconclusive, "no level has this metric" + hint};
}

GateResult metric_gate(const BatchSummary& summary, const MetricGate& gate) {
  if (!summary.metrics.contains(gate.metric)) return absent_metric_gate(summary, gate);
  if (gate.of == GateStatistic::Every) return every_level_gate(summary, gate);
  const Distribution& spread = summary.metrics.at(gate.metric);
  const auto which = static_cast<std::size_t>(gate.of);
  const double value = std::array{0.0, spread.mean, spread.median, spread.p05, spread.p95}.at(which);
  return {gate.metric, excess_of(value, gate) > 0 ? Verdict::Fail : Verdict::Pass,
          fmt::format("the {} of {} is {}", gate_statistic_names.at(which), counted(spread.count, "level"),
                      against_limits(value, gate))};
}

}  // namespace

std::vector<GateResult> gates_of(const BatchSummary& summary, const Policy& policy) {
  std::vector<GateResult> results{failure_gate(summary, policy.max_failure_rate)};
  for (const MetricGate& gate : policy.gates) results.push_back(metric_gate(summary, gate));
  return results;
}

Verdict verdict_of(const BatchSummary& summary) {
  const auto has = [&](Verdict verdict) {
    return std::ranges::find(summary.gates, verdict, &GateResult::verdict) != summary.gates.end();
  };
  if (!summary.problems.empty()) return Verdict::Inconclusive;
  if (has(Verdict::Fail)) return Verdict::Fail;
  return summary.passed + summary.failed > 0 && !has(Verdict::Inconclusive) ? Verdict::Pass : Verdict::Inconclusive;
}

}  // namespace levelproof
