// Collects the metrics and timings of the levels that are compared, and tests how each has changed.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

// A metric's change with its p-values, before they are corrected for the number of tests.
struct MetricTest {
  MetricChange change{};
  double p_worse = 1;
  double p_either = 1;     // of any change
  bool has_risen = false;  // by rank, which the means may contradict
  bool is_large = false;   // it is worse on average by more than its tolerance
  // The pairs show this without a test.
  bool plainly_rose = false;
  bool plainly_fell = false;
};

struct MetricPair {
  double before;
  double after;
  int level;  // counted among the pairs
};

struct MetricColumn {
  std::vector<double> old;
  std::vector<double> unpaired;
  std::vector<MetricPair> pairs;
  std::vector<MetricPair> unlike_pairs;  // which measure other ground, and cannot be compared
  double last_paired = 0;                // a new value, even if the old level lacks the metric
  bool is_in_new = false;
};

class MetricSamples {
 public:
  void add_old(const LevelOutcome& outcome);
  void add_unpaired(const LevelOutcome& outcome);
  void add_pair(const LevelOutcome& before, const LevelOutcome& after, bool is_alike, bool is_dealt_anew);

  // Without `has_defaults`, only a metric that a rule names can be worse.
  [[nodiscard]] std::vector<MetricTest> tests(const Policy& policy, bool has_defaults) const;
  // The metrics that can be worse, that at least half of the old levels have, and that no new one has.
  [[nodiscard]] std::vector<std::string> lost(const Policy& policy, bool has_defaults) const;
  // The rules that name none of the metrics.
  [[nodiscard]] std::vector<std::string> unused_rules(const Policy& policy) const;

 private:
  // How often the metric's device draws each mesh.
  [[nodiscard]] double passes_for(const std::string& metric) const;

  std::map<std::string, MetricColumn> columns_;
  std::vector<std::string> pair_names_;
  int old_levels_ = 0;
  int pairs_dealt_anew_ = 0;
};

// Classifies a change, given whether the corrected tests found it worse and whether they found it different.
[[nodiscard]] ChangeKind kind_of(const MetricTest& test, bool is_tested_worse, bool is_tested_different);

}  // namespace levelproof
