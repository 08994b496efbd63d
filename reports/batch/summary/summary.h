// Summarises a batch of levels: its failure rate, causes, metrics, gates and verdict.
#pragma once

#include <set>

#include "metrics/statistics/statistics.h"
#include "reports/batch/policy.h"

namespace levelproof {

inline constexpr double failure_rate_confidence = 0.95;

struct CauseExample {
  std::string level{};
  int triangles = 0;
  std::string message{};
  std::string fingerprint{};
  std::string standard_error{};
  std::string command{};  // that reproduces it
};

// An asset that comes first among the objects of a cause.
struct AssetCount {
  std::string asset{};
  std::string effect{};  // such as "narrows an opening"
  int count = 0;         // of levels
  std::string level{};   // the last of them
};

struct CauseGroup {
  std::string key{};  // see cause_key()
  std::string code{};
  std::string headline{};  // what to do, in a few words
  int count = 0;           // of levels
  int findings = 0;
  CauseExample example{};             // the level with the fewest triangles
  std::vector<std::string> levels{};  // the first of them
  std::string reason{};               // of its waiver
  std::string expires{};
  std::string since{};               // with a history: the first date of the unbroken run of nights that have it
  std::vector<AssetCount> assets{};  // the most common first
};

struct GateResult {
  std::string name{};  // "failure rate", or a metric's
  Verdict verdict = Verdict::Inconclusive;
  std::string message{};  // where, and by how much
};

// Quantiles are interpolated linearly between the sorted values.
struct Distribution {
  int count = 0;
  double mean = 0;
  double deviation = 0;
  double min = 0;
  double p05 = 0;
  double p25 = 0;
  double median = 0;
  double p75 = 0;
  double p95 = 0;
  double max = 0;
};

struct Outlier {
  std::string level{};
  std::string metric{};  // in which it lies farthest out
  double value = 0;
  double median = 0;
  double distance = 0;  // beyond the nearer quartile, in interquartile ranges
};

// One row for each level that is not missing.
struct LevelTable {
  std::vector<std::string> names{};
  std::vector<LevelStatus> statuses{};
  std::map<std::string, std::vector<double>> metrics{};  // NaN where a level has none
};

struct BatchSummary {
  std::string title{};
  Verdict verdict = Verdict::Inconclusive;
  int levels = 0;  // the sum of the next five
  int passed = 0;
  int failed = 0;
  int inconclusive = 0;
  int crashed = 0;
  int missing = 0;
  int failing = 0;  // with an error that is not waived: the failed, and those that the generator did not deliver
  double failure_rate = 0;  // among those that are not missing
  Interval interval{0, 1};
  std::vector<GateResult> gates{};
  // Each has the most common first.
  std::vector<CauseGroup> causes{};  // errors and crashes
  std::vector<CauseGroup> warnings{};
  std::vector<CauseGroup> undecided{};
  std::vector<CauseGroup> waived{};
  std::map<std::string, std::map<Verdict, int>> checks{};  // how many levels got each verdict
  std::map<std::string, Distribution> metrics{};
  std::vector<Outlier> outliers{};                          // the farthest first
  std::vector<std::vector<std::string>> near_duplicates{};  // groups of levels
  std::vector<std::string> problems{};                      // why the batch is incomplete, in sentences
  std::vector<std::string> notes{};                         // such as a waiver that has expired
  std::map<std::string, double> timing{};
  LevelTable table{};      // for plots and metrics.csv; not in summary.json
  int waived_crashes = 0;  // of the generator; they are neither failing nor undecided
};

// What a history keeps of one batch, which is usually one night's run.
struct Night {
  std::string date{};  // YYYY-MM-DD
  int levels = 0;      // that are not missing
  int failing = 0;
  std::map<std::string, int> causes{};  // levels, by key
  std::map<std::string, double> medians{};
  std::set<std::string> unchecked{};       // the causes of other nights whose check decided nothing on this one
  std::set<std::string> skipped_checks{};  // those of their checks that had errors when they last ran
};

// A waived error does not fail its level. Returns the status that follows.
[[nodiscard]] LevelStatus status_under(const Policy& policy, const LevelOutcome& outcome);

// If there are any `problems`, the summary is inconclusive.
[[nodiscard]] BatchSummary summary_of(const OutcomeSource& source, const Policy& policy,
                                      std::vector<std::string> problems = {});

// The failure rate's gate comes first. The summary must already have its counts, its table and its metrics.
[[nodiscard]] std::vector<GateResult> gates_of(const BatchSummary& summary, const Policy& policy);

// An incomplete batch is inconclusive, whatever the gates say of the levels that it has.
[[nodiscard]] Verdict verdict_of(const BatchSummary& summary);

}  // namespace levelproof
