// Collects the metrics and timings of the levels that are compared, and tests how each has changed.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

// A metric's change with its p-values, before they are corrected for the number of tests.
struct MetricTest {
  MetricChange change{};
  double p_worse = 1;      // beyond the tolerance
  double p_either = 1;     // of any change
  bool has_risen = false;  // by rank, which the means may contradict
};

class MetricSamples {
 public:
  void add_old(const LevelOutcome& outcome);
  void add_unpaired(const LevelOutcome& outcome);
  // A pair that is not `alike` counts towards the means alone.
  void add_pair(const LevelOutcome& before, const LevelOutcome& after, bool is_alike);

  // Without `has_defaults`, only a metric that a rule names can be worse.
  [[nodiscard]] std::vector<MetricTest> tests(const Policy& policy, bool has_defaults) const;
  // The metrics that can be worse, that at least half of the old levels have, and that no new one has.
  [[nodiscard]] std::vector<std::string> lost(const Policy& policy, bool has_defaults) const;
  // The rules that name none of the metrics.
  [[nodiscard]] std::vector<std::string> unused_rules(const Policy& policy) const;

 private:
  struct ValuePair {
    double before;
    double after;
    int level;  // index into pair_names_
    bool is_alike;
  };
  struct MetricColumn {
    std::vector<double> old;
    std::vector<double> unpaired;
    std::vector<ValuePair> pairs;
    bool is_in_new = false;
  };

  [[nodiscard]] MetricTest paired_test(MetricChange change, const std::vector<ValuePair>& pairs) const;

  std::map<std::string, MetricColumn> columns_;
  std::vector<std::string> pair_names_;
  int old_levels_ = 0;
};

// Classifies a change, given whether the corrected tests found it worse and whether they found it different.
[[nodiscard]] ChangeKind kind_of(const MetricTest& test, bool is_tested_worse, bool is_tested_different);

}  // namespace levelproof
